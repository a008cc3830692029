"""Axelrod's players as the translator sees them."""
