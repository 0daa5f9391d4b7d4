# Count the words.
