"""Inputs to try: what the tests use, what those have in common, and new ones near to them."""
