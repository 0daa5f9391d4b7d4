"""Limits of the machine's own, such as `ulimit -f`, which would pass for a fault in a student's code."""

import sys

from mutagrade.errors import MachineError
from mutagrade.sandbox.child import Recipe

_MB = 2**20
# What a runtime takes before any of the code's own memory.
_RUNTIME_MB = 256
_OPEN_FILES = 256


def require_allowance(recipe: Recipe) -> None:
    """Raise MachineError if this process's resource limits leave a child less than the recipe promises."""
    if sys.platform == "win32":
        return
    try:
        import resource
    except ImportError:
        return
    memory = recipe.memory_mb + _RUNTIME_MB
    needs = (
        (resource.RLIMIT_FSIZE, "-f", recipe.disk_mb * _MB, f"write {recipe.disk_mb} MB"),
        (resource.RLIMIT_AS, "-v", memory * _MB, f"use {memory} MB"),
        (resource.RLIMIT_DATA, "-d", memory * _MB, f"use {memory} MB"),
        (resource.RLIMIT_NOFILE, "-n", _OPEN_FILES, f"open {_OPEN_FILES} files"),
    )
    for limit, option, needed, allowance in needs:
        if 0 <= resource.getrlimit(limit)[0] < needed:
            raise MachineError(
                f"This machine's `ulimit {option}` is too low, as code may {allowance}. "
                "Raise it, or lower the assignment's limits."
            )
