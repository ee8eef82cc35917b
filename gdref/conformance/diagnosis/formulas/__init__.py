"""Recover the formula that an implementation computes, and write it down."""
