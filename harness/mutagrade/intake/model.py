"""A submission in memory, and the files that one part takes from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mutagrade.languages.project import Project
from mutagrade.languages.source.model import Source
from mutagrade.results import Verdict


@dataclass(frozen=True, kw_only=True)
class Submission:
    """What a student handed in, unpacked and without clutter. Paths are relative, with forward slashes."""

    name: str
    files: Mapping[str, bytes] = field(default_factory=dict)
    repairs: tuple[str, ...] = ()
    # Set when nothing can be graded: every automatic part then gets this verdict and message.
    problem: tuple[Verdict, str] | None = None
    # Choices that settle a tie between files: a part's id, to a path in `files`.
    use: Mapping[str, str] = field(default_factory=dict)
    # Set when some of it could not be read: a part whose file is absent gets this in place of `missing`.
    damage: tuple[Verdict, str] | None = None
    # What it names but does not hold, such as a submodule: each path, to the cause. A folder's ends in `/`.
    gaps: Mapping[str, str] = field(default_factory=dict)
    # It is the course's own code, so it is marked for what it does even if it is the starter.
    is_ours: bool = False
    # Each language's files, decoded when the first part asks for them.
    decoded: dict[str, list[Source]] = field(default_factory=dict, init=False, compare=False, repr=False)


class Rival(NamedTuple):
    """A copy of a file that was passed over on a guess, and the copy that was chosen."""

    path: str
    chosen: str


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The repaired code for one part."""

    project: Project
    # `api` is called through the proxy, `program` is run, and `suite` goes to pytest or JUnit.
    form: Literal["api", "program", "suite"]
    # The student's own paths of the files that are marked, without their helpers.
    files: tuple[str, ...]
    repairs: tuple[str, ...] = ()
    # Those of the repairs that changed the code's text.
    edits: tuple[str, ...] = ()
    review: tuple[str, ...] = ()
    # The student's data files, without the assignment's.
    own_data: Mapping[str, bytes] = field(default_factory=dict)
    rivals: tuple[Rival, ...] = ()
    # Nothing in it differs from the starter but comments and layout.
    is_starter: bool = False
    # The same files with no repair, when a repair has moved or renamed code.
    as_written: Project | None = None


@dataclass(frozen=True, kw_only=True)
class OwnWork:
    """A student's tests with the student's own code, and whether each is more than the starter's."""

    selection: Selection
    has_tests: bool
    has_code: bool


def as_submission(name: str, sources: Mapping[str, str]) -> Submission:
    """Files of the course's own, as if a student had handed them in."""
    return Submission(name=name, files={path: text.encode() for path, text in sources.items()}, is_ours=True)
