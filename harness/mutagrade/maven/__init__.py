"""Find the jars that Maven would put on a class path, without Maven. It knows nothing of grading."""
