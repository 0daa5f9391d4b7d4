"""Find the inputs on which work that passes every test is still wrong."""
