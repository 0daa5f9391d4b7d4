"""Which of a submission's files have to do with a part: by folder, by package and by what tests use."""
