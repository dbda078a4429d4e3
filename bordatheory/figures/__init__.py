"""Every matplotlib figure, drawn from result tables."""
