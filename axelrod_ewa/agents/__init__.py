"""Compiled players: the protocol, and a file or folder for each kind."""
