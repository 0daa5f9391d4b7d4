"""Python's mutants, twins and weak tests."""
