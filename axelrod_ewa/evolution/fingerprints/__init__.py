"""Pictures of a strategy: exact for tables, and sampled for anything else."""
