"""How well copies are told from independent work, and what that costs."""
