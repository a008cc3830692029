"""Telling whether two strategies are the same, so that work on one can serve the other."""
