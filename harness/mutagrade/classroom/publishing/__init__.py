"""Send the results of a graded class back to its repositories."""
