"""Find the strongest confinement that this machine offers."""

import os
import random
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mutagrade.errors import UsageError

LEVELS = ("landlock", "user", "none")


@dataclass(frozen=True)
class Confinement:
    """A level, and why no stronger one is in force."""

    level: str
    reason: str = ""


def confinement(private: Sequence[Path] = ()) -> Confinement:
    """The strongest level that keeps the `private` paths from student code.

    MUTAGRADE_CONFINEMENT names the strongest level to try.
    """
    wanted = os.environ.get("MUTAGRADE_CONFINEMENT") or "landlock"
    if wanted not in LEVELS:
        raise UsageError(f"MUTAGRADE_CONFINEMENT is {wanted}, but must be one of {', '.join(LEVELS)}.")
    chosen = f"MUTAGRADE_CONFINEMENT is {wanted}"
    if wanted == "none":
        return Confinement("none", chosen)
    if sys.platform != "linux":
        return Confinement("none", "confinement needs Linux")
    reason = _landlock_obstacle() if wanted == "landlock" else chosen
    if not reason:
        return Confinement("landlock")
    if obstacle := _user_obstacle(tuple(path.resolve() for path in private)):
        return Confinement("none", f"{reason}, and {obstacle}")
    return Confinement("user", reason)


def unused_user() -> int:
    """A user id with no account. It is drawn at random, so that two students' processes do not share one."""
    import pwd

    taken = {account.pw_uid for account in pwd.getpwall()}
    # Containers often map only the first 65,536 ids.
    while (user := random.SystemRandom().randrange(20_000, 60_000)) in taken:
        pass
    return user


@cache
def seccomp_obstacle() -> str:
    """Why system calls cannot be filtered, or nothing."""
    from mutagrade.sandbox import seccomp

    try:
        seccomp.program("shared")
    except (ImportError, OSError, RuntimeError):
        return "libseccomp is missing (install libseccomp2)"
    return "" if "Seccomp:" in Path("/proc/self/status").read_text() else "the kernel has no seccomp"


@cache
def _landlock_obstacle() -> str:
    from mutagrade.sandbox.launcher import landlock_version

    return seccomp_obstacle() if landlock_version() else "the kernel has no Landlock"


@cache
def _user_obstacle(private: tuple[Path, ...]) -> str:
    if os.geteuid() != 0:
        return "only root can run code as another user"
    runtime = Path(sysconfig.get_path("stdlib"), "os.py")
    try:
        if not _user_may("-r", runtime):
            return f"an unused user cannot read Python's library, {runtime.parent}"
        for path in private:
            # A folder that is yet to be made will be as open as the nearest one above it.
            nearest = next(folder for folder in (path, *path.parents) if folder.exists())
            if _user_may("-r", nearest) or (nearest.is_dir() and _user_may("-x", nearest)):
                return f"any user can read {path} (keep it in a folder of mode 700)"
    except OSError as error:
        return f"this process cannot become another user ({error.strerror})"
    return ""


def _user_may(test: str, path: Path) -> bool:
    user = unused_user()
    command = ["/bin/sh", "-c", f'test {test} "$1"', "probe", str(path)]
    return (
        subprocess.run(command, user=user, group=user, extra_groups=[], cwd="/", check=False).returncode == 0
    )
