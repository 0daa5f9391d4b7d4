"""Judge rules about source: what code must use, and what it must not."""
