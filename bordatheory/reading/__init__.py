"""Users' files of rankings and of win matrices. docs/architecture.md says how a table is read."""
