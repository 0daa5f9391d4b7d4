"""What reading and cutting source text means in every language."""
