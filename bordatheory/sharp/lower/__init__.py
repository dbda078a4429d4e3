"""Certified lower bounds, which hold for every estimator. docs/proofs/lower-bounds.md has the proofs."""
