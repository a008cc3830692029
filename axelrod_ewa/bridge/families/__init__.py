"""Families of Axelrod's players, as agents that take their parameters from the live object."""
