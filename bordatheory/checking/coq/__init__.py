"""The bridge to the Coq development in verification/coq: printing goals for it, and checking it."""
