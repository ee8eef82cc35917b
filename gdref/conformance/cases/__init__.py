"""What is asked: tables, the published vectors, and fixed, exact and random cases."""
