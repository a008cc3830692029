"""Many pairs or populations of strategies, and what they did."""
