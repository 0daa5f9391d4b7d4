"""Record, with coverage.py, the steps from line to line that each test makes the code take."""

import os
from collections.abc import Generator

import pytest


class Covering:
    """A pytest plug-in. `reached` has, by test and by file, the two lines of each step in turn."""

    def __init__(self, root: str) -> None:
        # Only a run that measures may import it.
        import coverage

        self._root = root
        self._coverage = coverage.Coverage(
            data_file=None,
            config_file=False,
            branch=True,
            include=[os.path.join(root, "*")],  # noqa: PTH118
        )
        self._coverage.set_option("run:disable_warnings", ["no-data-collected", "already-imported"])
        self.reached: dict[str, dict[str, list[int]]] = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._coverage.start()
        try:
            return (yield)
        finally:
            self._coverage.stop()
            data = self._coverage.get_data()
            self.reached[item.nodeid] = {
                os.path.relpath(file, self._root).replace(os.sep, "/"): [line for arc in arcs for line in arc]
                for file in data.measured_files()
                if (arcs := data.arcs(file))
            }
            data.erase()
