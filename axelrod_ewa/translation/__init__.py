"""From a strategy's Python source to a program, and from a program to a table."""
