"""Load a student's script or notebook, so that an adapter can import it as `submission`.

If the checked functions use only plain functions and imports, and those load, just those statements
are run. Otherwise the whole file is run from the top, going on past errors, and there is no verdict
on what needs a name that a failed statement binds. This is not a sandbox.

    sources      a script or a notebook, as plain Python
    statements   the names that each statement uses and sets
    folders      where the student's imports and files are found
    calls        which of the student's functions the adapter calls, and how
    loader       the rule above
"""
