"""The formats that `check` offers. Each is imported only when it is asked for."""

from importlib import import_module

from mutagrade.course.model import Assignment
from mutagrade.errors import UsageError
from mutagrade.reports import inert
from mutagrade.reports.disclosure import disclose
from mutagrade.results import Report
from mutagrade.text import suggestion

# Each format's name, and its module in this package.
FORMATS = {
    "text": "terminal",
    "json": "json_format",
    "html": "page",
    "junit": "ci.junit",
    "markdown": "ci.markdown",
    "gradescope": "gradescope",
}


def render(name: str, report: Report, assignment: Assignment, *, hints: int = 1, **layout: object) -> str:
    """An undisclosed report as a student may see it before the deadline. Only text has a `layout`."""
    if name not in FORMATS:
        raise UsageError(f"there is no format called {name}. {suggestion(name, FORMATS)}")
    module = import_module(f"mutagrade.reports.{FORMATS[name]}")
    if name == "gradescope":
        # Gradescope holds back for itself what only the release may show.
        return str(module.render(report, assignment.before, assignment.release, hints=hints))
    options = layout if name == "text" else {}
    text: str = module.render(disclose(report, assignment.before, hints=hints), **options)
    return inert.json(text) if name == "json" else text
