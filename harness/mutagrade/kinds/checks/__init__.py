"""Mark an implementation by checks, which run in the trusted process."""
