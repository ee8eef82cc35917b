"""Say what a failing implementation does, by measuring it. Start at explain.py.

Nothing here passes or fails an implementation.
"""
