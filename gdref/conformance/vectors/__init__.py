"""The fixed cases with their answers, as JSON and as C."""
