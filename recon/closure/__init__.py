"""Closes supplied links into persons, without any matching."""
