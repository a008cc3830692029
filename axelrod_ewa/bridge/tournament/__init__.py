"""The tournament with the arguments and the result of Axelrod's own."""
