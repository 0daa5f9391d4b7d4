"""Whether a part's mark may depend on what a submission names but does not hold."""


from mutagrade.intake.archives import is_archive
from mutagrade.intake.notebooks import is_notebook
from mutagrade.languages.registry import SUFFIXES


def may_hold_code(path: str) -> bool:
    return path.lower().endswith(SUFFIXES) or is_notebook(path) or _may_hold_anything(path)


def _may_hold_anything(path: str) -> bool:
    return path.endswith("/") or is_archive(path, b"")
