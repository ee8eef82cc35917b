"""Check many submissions through one adapter: mark each, share out the work, hand back results."""
