"""What is counted of a tournament, and the files in which it is kept."""
