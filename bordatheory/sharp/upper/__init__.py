"""Certified upper bounds for the centred and the plain count. docs/upper-bounds.md has the proofs."""
