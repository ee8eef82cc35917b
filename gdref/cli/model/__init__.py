"""Save a fitted line, and apply it to the rows of another table."""
