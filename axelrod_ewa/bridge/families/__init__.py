"""The few kinds of Axelrod's players that do not translate, or would be too slow if they did."""
