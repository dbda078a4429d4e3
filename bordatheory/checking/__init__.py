"""The engine that checks a claim: its cases, its proof, and a user's own conjectures."""
