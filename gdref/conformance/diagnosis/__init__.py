"""Say what a failing implementation does, by measuring it.

Start with diagnose.py. It calls explain.py to measure each operation that failed, reruns the check
with any flags that might make it pass, and calls findings.py to group the faults by cause.

There are three kinds of measurement:

- naming.py puts each mistake from the table in mistakes.py into the routine in textbook.py.
  It names a mistake only if that routine then gives the implementation's answers.
- formulas/ recovers the formula that it computes, which explains faults that nobody foresaw.
- observations.py and stopping.py vary one input at a time, and state what they saw.

A probe is a small case that is sent only to measure. Nothing here changes whether a check passes.
"""
