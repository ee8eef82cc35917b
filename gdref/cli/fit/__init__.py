"""Get a line from a table's moments, and report on it."""
