"""An autograder for code and for tests. `mutagrade.checks` is the only public module."""

__version__ = "1.0.0"
