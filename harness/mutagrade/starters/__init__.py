"""Make a starter from the course's own source."""
