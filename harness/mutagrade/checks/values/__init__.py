"""Values as a check holds them: turned to and from those that calls carry, and compared."""
