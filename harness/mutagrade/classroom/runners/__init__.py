"""Run grading jobs, on this machine or on a cluster."""
