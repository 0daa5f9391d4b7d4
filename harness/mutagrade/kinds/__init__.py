"""One module for each kind of part."""
