"""Check a recorded game of Concentration. README.md has the rules and the five messages."""

import sys

# Add the classes that README.md asks for, here or in modules beside this one.


def verdict(path: str) -> str:
    """The message for the file at this path."""
    raise NotImplementedError("verdict is not written yet")


if __name__ == "__main__":
    # A run with no argument needs a message too.
    print(verdict(sys.argv[1]))
