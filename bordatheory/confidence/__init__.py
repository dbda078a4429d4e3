"""Confidence statements about users' rankings."""
