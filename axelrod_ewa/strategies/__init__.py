"""From whatever a user gives as a strategy to what plays it, and the digest that identifies it."""
