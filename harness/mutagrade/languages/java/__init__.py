"""Java: its source repairs, its runtime and its driver."""
