"""Axelrod's tournament: its matches and its standings."""
