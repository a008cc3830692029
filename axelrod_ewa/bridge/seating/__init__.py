"""Which agent plays for each of Axelrod's players, against each opponent."""
