"""Get a single grading's slow steps under way together: the launchers' start, and the import of pytest."""

import importlib
import threading
from contextlib import suppress

from mutagrade.course.model import Assignment
from mutagrade.errors import MachineError
from mutagrade.intake.model import Submission
from mutagrade.languages.runtimes import runtime
from mutagrade.languages.syntax import SYNTAXES


def head_start(assignment: Assignment, submission: Submission) -> None:
    """What fails here fails again in grading, where it becomes a part's verdict."""
    for index, language in enumerate(assignment.languages):
        written = any(path.endswith(SYNTAXES[language].suffix) for path in submission.files)
        roles = ["compiler", "student"] if written else []
        roles += ["reference"] if index == 0 and not assignment.kit else []
        with suppress(MachineError, OSError):
            if roles:
                runtime(language).warm_up(assignment, roles)
    threading.Thread(target=importlib.import_module, args=["pytest"]).start()
