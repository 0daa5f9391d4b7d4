"""Open a run folder for the desk."""

from pathlib import Path

from mutagrade.classroom.opening import read_folder
from mutagrade.classroom.stored_run import StoredRun
from mutagrade.course.load import assignment_names, find_course, load_assignment


def open_run(out: Path, course: Path | None) -> StoredRun:
    """`course` is needed only for the rubrics, where the folder does not hold them."""
    run = StoredRun(read_folder(out, lambda _: None))
    if run.outline.has_rules:
        return run
    home, name = find_course(course), run.outline.name
    return (
        StoredRun(run.folder, load_assignment(home, name))
        if course or name in assignment_names(home)
        else run
    )
