"""A virtual environment that holds only what an assignment allows, for its project's tests to run in.

It is made of links to the installed distributions. So their metadata and pytest plug-ins are found as in any
environment, and `python` can be started by name, while everything else that is installed stays out of reach.
"""

import shutil
import site
import sys
import sysconfig
import tempfile
from pathlib import Path

from mutagrade.languages.python import toolchain

_SUPPORT = Path(__file__).parent / "driver/mutagrade_sandbox.py"


class Environment:
    """Remove it when done."""

    def __init__(self, libraries: tuple[str, ...]) -> None:
        # What the links lead to.
        self.places = toolchain.installed_entries((*libraries, "pytest"))
        self.folder = Path(tempfile.mkdtemp(prefix="mutagrade-")).resolve()
        if sys.platform == "win32":
            # Links need a privilege there, and nothing is confined.
            self.python, self.sites = Path(sys.executable), site.getsitepackages()
            return
        self.python = self.folder / "bin/python"
        top = dict.fromkeys(("base", "platbase"), str(self.folder))
        packages = Path(sysconfig.get_path("purelib", "venv", top))
        self.sites = [str(packages)]
        self._add_commands()
        packages.mkdir(parents=True)
        for name, place in self.places.items():
            (packages / name).symlink_to(place)
        shutil.copy(_SUPPORT, packages)
        (packages / f"{_SUPPORT.stem}.pth").write_text(f"import {_SUPPORT.stem}\n")
        # The code may run as another user.
        for path in (self.folder, *self.folder.rglob("*")):
            if not path.is_symlink():
                path.chmod(0o755)

    def _add_commands(self) -> None:
        real = Path(sys.executable).resolve()
        self.python.parent.mkdir()
        for name in ("python", "python3", f"python{sysconfig.get_python_version()}"):
            self.python.with_name(name).symlink_to(real)
        self.python.with_name("pytest").write_text('#!/bin/sh\nexec python -m pytest "$@"\n')
        (self.folder / "pyvenv.cfg").write_text(f"home = {real.parent}\n", encoding="utf-8")

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
