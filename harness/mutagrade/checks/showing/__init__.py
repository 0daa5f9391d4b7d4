"""Show a student the calls that failed, and where the values differ."""
