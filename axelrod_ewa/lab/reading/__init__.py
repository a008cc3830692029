"""From the files that laboratories save to plays, histories and games."""
