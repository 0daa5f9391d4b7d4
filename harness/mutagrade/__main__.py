"""Makes `python -m mutagrade` work."""

from mutagrade.cli import main

if __name__ == "__main__":
    main()
