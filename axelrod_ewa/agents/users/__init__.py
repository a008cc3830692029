"""A user's agent, compiled so that it does what its Python does or stops at a named line."""
