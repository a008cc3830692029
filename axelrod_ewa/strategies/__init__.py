"""From whatever a user passed as a strategy to what plays it."""
