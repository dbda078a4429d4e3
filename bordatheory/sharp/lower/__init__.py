"""Certified lower bounds, which hold for every estimator. docs/lower-bounds.md has the proofs."""
