"""The compiled interpreter of programs."""
