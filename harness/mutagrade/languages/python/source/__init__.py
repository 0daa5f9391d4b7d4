"""Read and repair Python source in the trusted process."""
