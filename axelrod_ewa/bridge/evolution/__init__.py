"""Axelrod's Moran process and fingerprints, compiled."""
