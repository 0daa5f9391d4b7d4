"""One gradebook for a term, from its run folders and from sheets of other marks."""
