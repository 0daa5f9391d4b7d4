"""The files that make a copy of a course, for another machine, by their paths from its top."""

from mutagrade.course.load import read_tree
from mutagrade.course.lock import LOCK
from mutagrade.course.model import Assignment


def course_files(assignment: Assignment) -> dict[str, bytes]:
    """All that marks this one assignment."""
    files = jar_files(assignment)
    for folder in (f"reference/{assignment.name}", f"mutants/{assignment.name}"):
        files |= {f"{folder}/{path}": data for path, data in read_tree(assignment.course / folder).items()}
    return files


def jar_files(assignment: Assignment) -> dict[str, bytes]:
    """The assignment's jars and their lock, with which a copy needs no repository."""
    files = {jar.path: jar.content for dialect in assignment.languages.values() for jar in dialect.jars}
    if LOCK in assignment.files:
        files[f"reference/{assignment.name}/{LOCK}"] = assignment.files[LOCK]
    return files
