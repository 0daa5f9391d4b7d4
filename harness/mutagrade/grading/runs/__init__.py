"""Run tests, the student's or the instructor's, and judge what the runs show."""
