"""Repair, build and drive a tree of source files. Each language is one folder."""
