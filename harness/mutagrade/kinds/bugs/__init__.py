"""Mark a student's tests by the bugs that they catch."""
