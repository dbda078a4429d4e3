"""Certified upper bounds for the centred and the plain count. docs/proofs/upper-bounds.md has the proofs."""
