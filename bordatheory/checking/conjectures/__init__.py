"""Statements that users write, tried on many instances."""
