"""Add parts on tests, coverage and style to an imported assignment."""
