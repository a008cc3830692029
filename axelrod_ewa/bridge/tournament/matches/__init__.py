"""Playing the pairs of a tournament, in kernels or in Axelrod's own ``Match``."""
