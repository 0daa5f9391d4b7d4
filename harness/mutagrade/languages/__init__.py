"""Read, repair, build and drive source files. Each language is one folder, and one entry in `registry`."""
