"""Time mutagrade against plain ways to do the same job. See docs/developer/measurements.md."""
