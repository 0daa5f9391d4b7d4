"""Write the run folder, and the summary that `grade` prints."""
