"""Compiled players: their protocol, their memory and their compilers."""
