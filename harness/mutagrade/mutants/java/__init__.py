"""Java's mutants, twins and weak tests."""
