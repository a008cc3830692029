"""The mixture of strategies behind ``strategy_frequencies``."""
