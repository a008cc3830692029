"""What is certain of a player in Python, from reading its code."""
