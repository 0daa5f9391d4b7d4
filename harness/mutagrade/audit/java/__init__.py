"""Record the calls that Java tests make, and write new ones."""
