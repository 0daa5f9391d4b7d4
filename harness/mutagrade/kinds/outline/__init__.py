"""What a kit with no tests can still try: that the work builds, and has the names that the suite needs."""
