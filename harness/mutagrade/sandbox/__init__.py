"""Run a confined process."""
