"""Turn whatever was handed in into a Submission, and pick each part's files from it."""
