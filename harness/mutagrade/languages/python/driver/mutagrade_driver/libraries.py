"""The assignment's listed libraries: how they are found, loaded before the fork, and reset between checks."""

import contextlib
import importlib
import importlib.util
import os
import sys
from importlib.machinery import ModuleSpec

ENVIRONMENT = {
    # A pool of threads does not survive a fork, and each thread reserves much memory.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # There is no screen, and the machine's fonts cannot be read.
    "MPLBACKEND": "agg",
    "MPL_IGNORE_SYSTEM_FONTS": "1",
}


class PackageFinder:
    """Finds the allowed packages. site-packages itself is never on the path."""

    def __init__(self, places: dict[str, str]) -> None:
        self._places = places

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        place = self._places.get(name)
        if place is None:
            return None
        if not os.path.isdir(place):  # noqa: PTH112
            return importlib.util.spec_from_file_location(name, place)
        if os.path.exists(start := f"{place}{os.sep}__init__.py"):  # noqa: PTH110
            return importlib.util.spec_from_file_location(name, start)
        namespace = ModuleSpec(name, None, is_package=True)
        namespace.submodule_search_locations = [place]
        return namespace


def preload(modules: list[str]) -> None:
    """Import these once for every student, outside all their limits."""
    if not modules:
        return
    os.environ.update(ENVIRONMENT)
    with importlib.import_module("tempfile").TemporaryDirectory() as settings:
        os.environ["MPLCONFIGDIR"] = settings
        for name in modules:
            # A name may be no module. One that is broken fails again for the code that imports it.
            with contextlib.suppress(Exception):
                importlib.import_module(name)
    del os.environ["MPLCONFIGDIR"]


def reset(seed: int) -> None:
    """A library outlives a check, but its random numbers and its open figures must not."""
    # Student code may have replaced either function.
    with contextlib.suppress(Exception):
        if generator := sys.modules.get("numpy.random"):
            generator.seed(seed % 2**32)
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
