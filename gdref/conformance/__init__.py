"""The suite that validates other implementations. See docs/validating.md."""
