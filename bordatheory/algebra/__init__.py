"""Users' text as mathematics, what follows from known facts, and closed forms."""
