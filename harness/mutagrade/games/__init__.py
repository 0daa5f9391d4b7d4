"""Play a game's reference, and validate its records."""
