"""Playing the pairs of a tournament, in kernels that may call back into Python."""
