"""Put an exception that a driver reported into words. Nothing in it is trusted."""

from dataclasses import dataclass, replace
from typing import Any

from mutagrade.errors import Stopped
from mutagrade.results import Verdict
from mutagrade.text import shorten

_LIMITS = {
    "memory": (Verdict.OVER_LIMIT, "ran out of memory"),
    "recursion": (Verdict.OVER_LIMIT, "recursed too deeply"),
    "threads": (Verdict.OVER_LIMIT, "started too many threads"),
    "processes": (Verdict.OVER_LIMIT, "tried to start another process, which this part does not allow"),
    "disk": (Verdict.OVER_LIMIT, "wrote more to files than this part allows"),
    "exit": (Verdict.CRASHED, "called exit"),
    "input": (Verdict.CRASHED, "waited for typed input, and there is none left"),
}
_LIBRARY = " Only the standard library, your own files and the assignment's listed libraries can be imported."


@dataclass(frozen=True)
class Fault:
    """An exception. `types` runs from its own class upwards, and `limit` names the rule that it broke."""

    types: tuple[str, ...]
    message: str
    place: str
    limit: str
    # Whether the version that tests ran on raised it, and not the tests or their framework.
    is_from_version: bool = False

    @classmethod
    def read(cls, error: Any) -> "Fault":
        fields = error if isinstance(error, dict) else {}
        types = fields.get("types")
        names = tuple(str(name)[:80] for name in types[:20]) if isinstance(types, list) else ()
        message, place, limit = (
            shorten(str(fields.get(key, "")), 300) for key in ("message", "place", "limit")
        )
        return cls(names or ("Exception",), message, place, limit, fields.get("from_version") is True)

    @property
    def is_accident(self) -> bool:
        """Whether it is more than an ordinary exception, which a check could have expected."""
        return self.limit in _LIMITS

    @property
    def is_unknown_name(self) -> bool:
        """Whether it is what a compiler would have found, in a language that has one."""
        return not {"ImportError", "NameError"}.isdisjoint(self.types)

    def __str__(self) -> str:
        """What the code did, to follow a subject."""
        where = f" ({self.place})" if self.place else ""
        if self.is_accident:
            return _LIMITS[self.limit][1] + where
        return f"raised {self.summary()}"

    def summary(self) -> str:
        said = f"{self.types[0]}: {self.message}" if self.message else self.types[0]
        return f"{said} ({self.place})" if self.place else said

    def stop(self, subject: str = "Your code", *, ordinary: Verdict = Verdict.CRASHED) -> Stopped:
        verdict = _LIMITS[self.limit][0] if self.is_accident else ordinary
        advice = _LIBRARY if self.limit == "library" else ""
        return Stopped(verdict, f"{subject} {self}.{advice}")


def garbled() -> Stopped:
    """For a reply that no driver of ours would send."""
    return Stopped(Verdict.BAD_OUTPUT, "Your code could not be marked: it garbled the grader's messages.")


def script_warnings(skipped: Any) -> tuple[str, ...]:
    """Words for a reply's `skipped`: the script lines that failed as their modules were imported."""
    first: dict[str, str] = {}
    for entry in skipped if isinstance(skipped, list) else ():
        match entry:
            case [str(file), int(line), error]:
                first.setdefault(
                    file,
                    f"Line {line} of {shorten(file, 200)} runs whenever the file is imported, and it "
                    f"{replace(Fault.read(error), place='')}. We passed over it and marked your definitions. "
                    'Put such lines under if __name__ == "__main__":',
                )
    return tuple(first.values())
