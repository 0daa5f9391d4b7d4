"""Turn a Report into each output format."""
