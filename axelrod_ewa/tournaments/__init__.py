"""The tournament engine: schedules, matches, statistics and rankings, on agents."""
