"""Tokens in, ranked pairs out. Nothing here knows a language or a class."""
