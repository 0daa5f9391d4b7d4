"""Look for similar work in a class, and show it to staff. Nothing here bears on a mark."""
