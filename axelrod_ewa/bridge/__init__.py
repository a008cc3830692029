"""The only code that imports Axelrod: our players, its signatures, and the adapter for its own."""
