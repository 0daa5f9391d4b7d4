"""The Maven project in a kit."""
