"""Start a new assignment, and prove that one is sound."""
