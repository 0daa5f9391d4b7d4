"""Read Python projects: their modules and requirements."""
