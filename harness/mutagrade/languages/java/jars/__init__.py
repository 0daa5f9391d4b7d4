"""The jars on a JVM's class path: ours, the course's, and the archives that make them quick to load."""
