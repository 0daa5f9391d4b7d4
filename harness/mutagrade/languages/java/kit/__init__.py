"""Java for a student: the Maven project in a kit, and the jars that `check` needs."""
