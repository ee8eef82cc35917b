"""Load a student's script or notebook, so that an adapter can import it as `submission`.

docs/marking.md gives the rule for which statements are run. This is not a sandbox.

    sources      a script or a notebook, as plain Python
    statements   the names that each statement uses and sets
    folders      where the student's imports and files are found
    calls        which of the student's functions the adapter calls, and how
    loader       that rule, and what becomes of a statement that fails
"""
