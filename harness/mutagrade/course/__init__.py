"""Load and validate a course."""
