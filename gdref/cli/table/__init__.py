"""Read a table as people save it, and account for every line.

- A plain table is read as it stands. Only a file that is not plain is guessed at.
- The data is one block of rows of one shape. Other lines are the header, or skipped and listed.
- A line that has the data's shape is never skipped or fitted on a guess.
- Where two readings give different numbers, a refusal names the option for each.

`layout` studies the first lines, `columns` chooses from them, and `reader` streams the rest through
`sieve`. `summaries`, `codes` and `wraps` ask about rows that can be read but may not be data.
"""
