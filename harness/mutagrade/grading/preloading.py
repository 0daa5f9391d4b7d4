"""Get the slow steps of a single grading under way together, where they would each wait for the last."""

import importlib
import threading
from contextlib import suppress

from mutagrade.errors import MachineError
from mutagrade.grading.grader import Grader
from mutagrade.intake.model import Submission
from mutagrade.languages.registry import LANGUAGES


def preload(grader: Grader, submission: Submission) -> None:
    """What fails here fails again in grading, which reports it."""
    assignment = grader.assignment
    for index, language in enumerate(assignment.languages):
        written = any(path.endswith(LANGUAGES[language].syntax.suffix) for path in submission.files)
        roles = ["compiler", "student"] if written else []
        roles += ["reference"] if index == 0 and not assignment.kit else []
        with suppress(MachineError, OSError):
            if roles:
                grader.runtime(language).warm_up(assignment, roles)
    threading.Thread(target=_fill_caches, args=[grader]).start()


def _fill_caches(grader: Grader) -> None:
    with suppress(ImportError, OSError):
        importlib.import_module("pytest")
        grader.inputs  # noqa: B018 (reading it fills the cache)
