"""The Bayesian teacher: its hypotheses about an opponent, and how it weighs their advice."""
