"""The Moran process with the arguments of Axelrod's own, and its individuals in Python."""
