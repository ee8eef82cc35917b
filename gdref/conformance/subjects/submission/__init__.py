"""Load a script or a notebook as it was submitted, without its training runs, prompts and plots.

The rule: run, in order, each top-level statement that binds or changes something that the checked
functions use, and no others. It guards against accidents, and is no sandbox. Start at loader.py.
"""
