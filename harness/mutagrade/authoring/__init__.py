"""Make and prove an assignment."""
