"""Python's style, by ruff."""

import json
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path

from ruff import find_ruff_bin

from mutagrade.errors import CourseError
from mutagrade.grading.grader import Grader
from mutagrade.kinds.style.languages import Finding, Settings
from mutagrade.sandbox.child import Recipe
from mutagrade.sandbox.command import run_command
from mutagrade.sandbox.slot import Slot
from mutagrade.text import shorten

_DEFAULT = Path(__file__).with_name("ruff-default.toml")
_OPTIONS = (
    "--no-cache",
    "--no-fix",
    "--no-fix-only",
    "--no-force-exclude",
    "--ignore-noqa",
    "--output-format=json",
)
# `--ignore-noqa` leaves these comments in force. A letter changes, so that the line keeps its length.
_DIRECTIVE = re.compile(r"(#\s*)(?:r(?=uff\s*:)|i(?=sort\s*:))")


class Ruff:
    def __init__(self, grader: Grader) -> None:
        self._slot = Slot(grader.level)

    def findings(self, sources: Mapping[str, str], settings: Settings) -> list[Finding]:
        main, files, _ = settings if settings.main else _default()
        texts = {
            path: _DIRECTIVE.sub(r"\1x", text).encode("utf-8", "replace") for path, text in sources.items()
        }
        ruff = str(Path(find_ruff_bin()).resolve())
        recipe = Recipe(
            command=(ruff, "check", *_OPTIONS, "--config", main, "--", *sources),
            environment=self._slot.environment | {"RAYON_NUM_THREADS": "1"},
            run=(ruff,),
            memory_mb=1024,
            disk_mb=32,
        )
        finished = run_command(self._slot, recipe, {**texts, **files}, seconds=20)
        try:
            found = json.loads(finished.stdout)
        except ValueError:
            said = shorten(" ".join(finished.stderr.decode(errors="replace").split()), 400)
            raise CourseError(f"ruff could not check the code with {main}: {said}") from None
        return [
            Finding(
                Path(each["filename"]).relative_to(self._slot.folder).as_posix(),
                each["location"]["row"],
                "" if each["code"] in (None, "invalid-syntax") else each["code"],
                each["message"],
            )
            for each in found
        ]

    def settings_in(self, project: Mapping[str, bytes]) -> Settings:
        for path in sorted(project, key=lambda path: (path.count("/"), path.endswith("pyproject.toml"))):
            name = posixpath.basename(path).lstrip(".")
            if name == "ruff.toml" or (name == "pyproject.toml" and b"[tool.ruff" in project[path]):
                return Settings(name, {name: project[path]})
        return _default()

    def close(self) -> None:
        self._slot.close()


def _default() -> Settings:
    return Settings("ruff.toml", {"ruff.toml": _DEFAULT.read_bytes()}, is_default=True)
