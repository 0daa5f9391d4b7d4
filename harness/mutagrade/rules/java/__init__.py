"""Find what Java code uses."""
