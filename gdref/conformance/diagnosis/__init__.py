"""Say what a failing implementation does, by measuring it.

diagnose.py leads. It has explain.py measure each operation that failed, tries whether a declaration
would settle it, and has findings.py gather the faults by cause.

There are three kinds of measurement:

- naming.py puts each mistake from the table in mistakes.py into the routine in textbook.py.
  It names a mistake only if that routine then gives the implementation's answers.
- formulas/ recovers the formula that it computes, which explains faults that nobody foresaw.
- observations.py and stopping.py vary one input at a time, and state what they saw.

Nothing here passes or fails an implementation.
"""
