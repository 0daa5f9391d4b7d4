"""Which of a project's files belong to which side. `languages.isolation` describes the settings."""

import importlib.util
import posixpath
from typing import Any

IMPORTABLE = (".py", ".pyc", ".pyo", ".so", ".pth", ".egg-link")
# The project's folder in the scratch folder. Paths here start at the scratch folder.
_PROJECT = "source/"
_COPIES = "submission/"
_SETTINGS = (
    "pytest.ini",
    ".pytest.ini",
    "pytest.toml",
    ".pytest.toml",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
)


class Plan:
    """Also gathers what a run on the solution shows, while it is `learning`."""

    def __init__(self, request: dict[str, Any]) -> None:
        settings, project = request["isolation"], request["project"]
        self.is_learning = bool(settings["learning"])
        self.is_thorough = bool(settings["thorough"])
        self.moves_shared_modules = bool(settings["moves_shared"])
        self.stars: dict[str, dict[str, str]] = settings["stars"]
        self.suite = _placed(project["entries"])
        self.work = _placed(request["work"])
        self.private = _placed(settings["private"])
        self.shared = _placed(settings["shared"])
        self.changed = set(_placed(settings["changed"]))
        self._instructors = _placed(path for path in project["data"] if path not in settings["handed_in"])
        self._handed_in = _placed(settings["handed_in"])

    def is_instructors(self, path: str) -> bool:
        return _original(path) in self._instructors

    def is_secret(self, path: str) -> bool:
        return path in self.suite

    def is_beside_project(self, path: str) -> bool:
        return not path.startswith(_PROJECT) and _original(path) not in self.private

    def may_change(self, path: str) -> bool:
        if self.is_learning:
            self.changed.add(path)
        return path in self.changed or path in self._handed_in


def _placed(paths: Any) -> frozenset[str]:
    return frozenset(_PROJECT + path for path in paths)


def _original(path: str) -> str:
    return _PROJECT + path.removeprefix(_COPIES) if path.startswith(_COPIES) else path


def in_project(paths: Any) -> list[str]:
    """Paths from the project's top, without those that lie outside it."""
    originals = map(_original, paths)
    return sorted(path.removeprefix(_PROJECT) for path in originals if path.startswith(_PROJECT))


def leave_out_intruders(request: dict[str, Any]) -> None:
    """Keep from the suite's tree each extra file of the work's that the suite might take for its own."""
    project, settings = request["project"], request["isolation"]
    handed_in = set(settings["handed_in"])
    taken = {_stem(path) for path in project["data"] if path not in handed_in and path.endswith(".py")}
    asked_for = {step for path in settings["solution"] for step in _steps(path)}

    def intrudes(path: str) -> bool:
        name = posixpath.basename(path)
        if not name.endswith(".py"):
            return name.endswith(IMPORTABLE) or name in _SETTINGS or "-info/" in path.lower()
        if name.startswith(("test", "conftest")) or name.endswith("_test.py"):
            return True
        extra = [step for step in _steps(path) if step not in asked_for and step.isidentifier()]
        return any(step in taken or _is_installed(step) for step in extra)

    for path in filter(intrudes, handed_in - set(settings["solution"])):
        project["data"].pop(path, None)


def _stem(path: str) -> str:
    return _steps(path)[-1]


def _steps(path: str) -> list[str]:
    return path.removesuffix(".py").removesuffix("/__init__").split("/")


def _is_installed(name: str) -> bool:
    try:
        return importlib.util.find_spec(name) is not None
    except (ImportError, ValueError):
        return True
