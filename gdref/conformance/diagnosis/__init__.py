"""Say what a failing implementation does, by measuring it. Start at diagnose.py.

Nothing here passes or fails an implementation. A mistake is named only if the reference, with that
mistake put in, gives the implementation's answers. An observation states only what was measured.
"""
