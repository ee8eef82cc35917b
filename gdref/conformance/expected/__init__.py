"""What is right: gdref's answers, the allowed error, and the comparison."""
