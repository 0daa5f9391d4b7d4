"""How much one submission may hold. Each limit is far above a real IDE project."""

from dataclasses import dataclass

from mutagrade.errors import Stopped
from mutagrade.results import Verdict

MB = 1 << 20


@dataclass(frozen=True, kw_only=True)
class IntakeLimits:
    archive_mb: int = 200
    # These two count what is kept, so clutter is free.
    unpacked_mb: int = 200
    files: int = 10_000
    # These two count clutter as well, since passing over it takes time.
    entries: int = 100_000
    tar_mb: int = 1000
    # Archives within archives, the outermost included.
    nesting: int = 4


LIMITS = IntakeLimits()


class Budget:
    """What a submission has used so far. Each method raises Stopped(REFUSED) past its limit."""

    def __init__(self, limits: IntakeLimits = LIMITS) -> None:
        self.limits = limits
        self._bytes = self._files = self._entries = self._passed = 0

    def open_archive(self, name: str, size: int, depth: int = 1) -> None:
        if size > self.limits.archive_mb * MB:
            raise _refused(f"{name} is larger than the limit of {self.limits.archive_mb} MB for an archive")
        if depth > self.limits.nesting:
            raise _refused(f"Archives are nested more than {self.limits.nesting} deep, at {name}")

    def keep(self, name: str, size: int) -> None:
        self._bytes += size
        self._files += 1
        if self._bytes > self.limits.unpacked_mb * MB:
            raise _refused(f"With {name}, the files pass the limit of {self.limits.unpacked_mb} MB unpacked")
        if self._files > self.limits.files:
            raise _refused(f"The submission has more files than the limit of {self.limits.files:,}")

    def see(self, entries: int = 1) -> None:
        self._entries += entries
        if self._entries > self.limits.entries:
            raise _refused(
                f"The submission has more files and folders than the limit of {self.limits.entries:,}"
            )

    def pass_over(self, size: int) -> None:
        self._passed += size
        if self._passed > self.limits.tar_mb * MB:
            raise _refused(f"The tar archives unpack to more than the limit of {self.limits.tar_mb} MB")


def _refused(cause: str) -> Stopped:
    return Stopped(Verdict.REFUSED, f"{cause}. Hand in only your source files and their data.")
