"""What the baselines run: nothing here imports mutagrade."""
