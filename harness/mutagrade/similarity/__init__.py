"""Turn source into tokens, and rank the pairs of works that share them. Nothing here knows a class."""
