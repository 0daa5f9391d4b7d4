"""Time mutagrade against plain ways to do the same job. docs/performance.md has the method."""
