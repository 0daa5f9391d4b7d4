"""One object for each kind of part. `base` says what it does, and `registry` lists them."""
