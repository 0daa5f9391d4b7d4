"""Write a student kit, or a Gradescope autograder."""
