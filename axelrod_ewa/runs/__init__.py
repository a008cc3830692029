"""What every long job shares: chunks, progress and files."""
