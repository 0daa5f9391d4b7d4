"""Decide which work counts, and turn its raw reports into final marks."""
