"""Java source, running in a real JVM behind a live proxy."""

import json
from contextlib import contextmanager

from mutagrade.checks import Code
from mutagrade.checks.sides import Running
from mutagrade.course.parts import Limits
from mutagrade.languages.project import Project
from mutagrade.languages.values import as_data
from support import bundled, grader_for

IMPORTS = "".join(
    f"import java.{name}.*;" for name in ("io", "math", "time", "util", "util.function", "util.stream")
)


@contextmanager
def running(body):
    """A proxy for the class Main with these members."""
    grader = grader_for(bundled("backgammon"))
    sources = {"Main.java": f"{IMPORTS} public class Main {{ {body} }}"}
    project = Project(language="java", sources=sources, entries=tuple(sources))
    build = grader.runtime("java").build(project, grader.assignment)
    session = grader.session(build, Limits(seconds=30), role="test")
    try:
        yield Code(Running(session))
    finally:
        session.close()


def ask(code, *calls):
    """The driver's values for calls on a fresh loading. Each is (target or None, name, *args)."""
    steps = [
        [number, "function" if target is None else "method", name, as_data(args), target]
        for number, (target, name, *args) in enumerate(calls)
    ]
    return code._side.session.call(json.dumps(steps, separators=(",", ":")), len(steps), fresh=True)
