"""What the command and the suite share. It needs a full Python, and is not vendored."""
