"""This package's strategies as Axelrod players."""
