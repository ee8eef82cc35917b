"""Talk to an implementation: a program, its process tree, the adapter's host, a submission."""
