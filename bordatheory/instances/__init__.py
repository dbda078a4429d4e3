"""Exact instances, with bounds beside what the definitions give."""
