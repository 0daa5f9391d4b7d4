"""The marking desk: a run folder, served to tutors' browsers on this machine."""
