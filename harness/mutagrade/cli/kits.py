"""Find the student kit in a folder. Only `check` with no assignment and `pytest --mutagrade` do this."""

from pathlib import Path

from mutagrade.course.kit import KIT_FOLDER, MANIFEST
from mutagrade.course.load import assignment_names, load_assignment
from mutagrade.course.model import Assignment
from mutagrade.errors import CourseError, UsageError


def open_kit(folder: Path) -> Assignment:
    course = folder.resolve() / KIT_FOLDER
    if not course.is_dir():
        above = next((top for top in course.parent.parents if (top / KIT_FOLDER).is_dir()), None)
        advice = (
            f"Run this in {above}, which has one."
            if above
            else "Run this in a student kit, or name the assignment: mutagrade check ASSIGNMENT [PATH]."
        )
        raise UsageError(f"There is no {KIT_FOLDER} folder here. {advice}")
    names = assignment_names(course)
    if len(names) != 1 or not (course / "reference" / names[0] / MANIFEST).is_file():
        raise CourseError(f"{course}: is not a whole kit. Restore it from the kit that you were given.")
    return load_assignment(course, names[0])
