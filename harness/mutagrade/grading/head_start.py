"""Get the slow steps of a single grading under way together, where they would each wait for the last."""

import importlib
import threading
from contextlib import suppress

from mutagrade.course.model import Assignment
from mutagrade.errors import MachineError
from mutagrade.grading.inputs import inputs
from mutagrade.intake.model import Submission
from mutagrade.languages.runtimes import runtime
from mutagrade.languages.syntax import SYNTAXES


def head_start(assignment: Assignment, submission: Submission) -> None:
    """What fails here fails again in grading, which reports it."""
    for index, language in enumerate(assignment.languages):
        written = any(path.endswith(SYNTAXES[language].suffix) for path in submission.files)
        roles = ["compiler", "student"] if written else []
        roles += ["reference"] if index == 0 and not assignment.kit else []
        with suppress(MachineError, OSError):
            if roles:
                runtime(language).warm_up(assignment, roles)
    threading.Thread(target=_fill_caches, args=[assignment]).start()


def _fill_caches(assignment: Assignment) -> None:
    with suppress(ImportError, OSError):
        importlib.import_module("pytest")
        inputs(assignment)
