"""Read and repair Java source, in the trusted process."""
