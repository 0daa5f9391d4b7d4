"""Find what Python code uses."""
