"""The result of a tournament, computed from its arrays on demand."""
