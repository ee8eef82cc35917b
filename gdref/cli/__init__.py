"""The command line. It needs a full Python, and the core never imports it."""
