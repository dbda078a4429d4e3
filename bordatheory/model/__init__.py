"""The setting, designs, estimators, scoring rules, ranking models and the formula type."""
