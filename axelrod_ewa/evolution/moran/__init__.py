"""The Moran process with every match played, which draws as Axelrod's does."""
