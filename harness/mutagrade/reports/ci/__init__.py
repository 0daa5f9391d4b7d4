"""The formats that a CI job reads."""
