"""Run the code under test, which is a program or a Python adapter, and send it requests."""
