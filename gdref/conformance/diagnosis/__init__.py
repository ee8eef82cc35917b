"""Say what a failing implementation does, by measuring it.

diagnose.py leads. It has explain.py measure each operation that failed, tries whether a declaration
would settle it, and has findings.py gather the faults by cause.

Nothing here passes or fails an implementation. A mistake is named only if the reference, with that
mistake put in, gives the implementation's answers. An observation states only what was measured.
"""
