"""Plans a ranking study: its size, or the gap or the error that a budget buys."""
