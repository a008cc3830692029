"""Which strategies invade and which resist: payoff matrices, and the dynamics on them."""
