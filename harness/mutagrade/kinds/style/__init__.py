"""Mark the style of a student's code with a linter."""
