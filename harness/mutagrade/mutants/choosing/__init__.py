"""Choose the bugs that are worth marking, put them into words, and write them."""
