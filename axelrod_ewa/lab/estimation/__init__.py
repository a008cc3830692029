"""Strategy frequencies, fitted learning rules, and comparisons with simulated play."""
