"""What a machine does, in words and figures."""
