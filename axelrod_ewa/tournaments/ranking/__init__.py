"""Where a newcomer would finish in a field, whose own matches are played only once."""
