"""Record the calls that Python tests make, and write new ones."""
