"""The players that do not compile, taken through the steps of a match in Python."""
