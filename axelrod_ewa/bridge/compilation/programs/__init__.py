"""Strategies with counters or several draws, traced into programs that one agent runs."""
