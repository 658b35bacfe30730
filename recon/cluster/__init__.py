"""Merges pools, round by round, into persons."""
