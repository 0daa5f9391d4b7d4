"""An instructor's suite: its files, its tests, and what the reference makes of them."""
