"""Guess from their text whether tests could behave differently from one run to the next.

The guess decides only how many runs are spent on finding out, so it errs towards yes.
"""

import re
from collections.abc import Iterable

_ANYWHERE = r"(?i:random|uuid|\btime\b|datetime|thread|concurrent)"
# Sources of chance, and the ways to reach one without naming it.
_SIGNS = {
    "python": re.compile(
        _ANYWHERE + r"|\b(?:secrets|os|posix|nt|tempfile|tmp_path|tmpdir|timeit|resource|asyncio|gc|ctypes"
        r"|ssl|sqlite3|importlib|builtins|modules|__import__|__builtins__|__dict__|__globals__)\b|/dev/"
        r"|\b(?:id|hash|object|getattr|eval|exec|vars|globals|open|read_bytes)\s*\("
    ),
    "java": re.compile(
        _ANYWHERE + r"|nanoTime|currentTimeMillis|[hH]ashCode|new Object\s*\(\)|Temp(?:File|Dir)|/dev/|\\u00"
        r"|\b(?:shuffle|Date|Calendar|Runtime|ProcessHandle|parallel\w*|security|management|reflect|invoke|FileInputStream)\b"
    ),
}


def may_vary(language: str, sources: Iterable[str]) -> bool:
    return any(_SIGNS[language].search(text) for text in sources)
