"""A module for each system. Its `read_uploads` turns the paths in a download into `Upload`s."""
