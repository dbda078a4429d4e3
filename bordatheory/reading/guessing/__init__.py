"""Guesses a table's reading. All of the vocabulary is here, and applying a reading uses none of it."""
