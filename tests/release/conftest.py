# The stored course and kits hold students' tests, which are not ours to run.
collect_ignore = ["1.0.0", "9dc44f1"]
