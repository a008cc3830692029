"""Results that are frames."""
