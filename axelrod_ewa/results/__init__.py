"""What every result shares: its settings, saving, loading and display."""
