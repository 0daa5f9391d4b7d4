"""Find what students handed in, and match it to the class."""
