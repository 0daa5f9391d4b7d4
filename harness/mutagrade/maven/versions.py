"""Maven's order of versions, and the ways to ask for one without naming it."""

import re
from collections.abc import Iterable
from typing import Any

_EXACT = re.compile(r"(?!(?:LATEST|RELEASE|latest\.\w+)$)\w[\w.-]*(?:\+[\w.-]+)?", re.ASCII)
# Gradle may also write an open end with a bracket that faces outwards.
_INTERVAL = re.compile(r"([\[(\]])\s*([^,\[\]()\s]*)\s*(?:(,)\s*([^,\[\]()\s]*)\s*)?([\])\[])")


def is_exact(version: str) -> bool:
    return bool(_EXACT.fullmatch(version))


def order(version: str) -> Any:
    """A key that sorts versions as Maven does."""
    from jgo.maven import MavenVersion

    return MavenVersion(version)


def allows(wanted: str, version: str) -> bool:
    """Whether a version meets `1.2`, `[1,2),[3,)`, `RELEASE`, or Gradle's `1.+` or `latest.release`."""
    if intervals := _INTERVAL.findall(wanted):
        return any(_is_within(order(version), *interval) for interval in intervals)
    if wanted.endswith("+"):
        return version.startswith(wanted[:-1])
    return wanted == version or wanted in ("LATEST", "RELEASE") or wanted.startswith("latest.")


def newest(versions: Iterable[str], wanted: Iterable[str]) -> str | None:
    """The highest release that meets all that is `wanted`."""
    demands = list(wanted)
    releases = (each for each in versions if each[:1].isdigit() and not each.endswith("-SNAPSHOT"))
    allowed = (each for each in releases if all(allows(demand, each) for demand in demands))
    return max(allowed, key=order, default=None)


def _is_within(version: Any, opening: str, low: str, comma: str, high: str, closing: str) -> bool:
    if not comma:
        return bool(version == order(low))
    is_above = not low or version > order(low) or (opening == "[" and version == order(low))
    return is_above and (not high or version < order(high) or (closing == "]" and version == order(high)))
