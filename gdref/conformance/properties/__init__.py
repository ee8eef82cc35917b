"""What must hold. Start at basic.py. suite.py tries each claim, and search.py shrinks a failure."""
