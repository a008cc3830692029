"""What compiled code stands on: kernels, random streams and the private names of numba."""
