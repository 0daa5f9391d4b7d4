"""Mark a student's tests by the branches that they reach."""
