"""Recognise what editors, build tools and operating systems leave in a project."""

from collections.abc import Collection

from mutagrade.languages.registry import LANGUAGES

KIT = ".mutagrade/"
VENV_MARK = "pyvenv.cfg"

_FOLDERS = frozenset({"__macosx", "__pycache__", "node_modules", "site-packages", "venv", "$recycle.bin"})
_OUTPUT = frozenset({"out", "target"})
_UNDER_BUILD = frozenset(
    {"classes", "generated", "lib", "libs", "reports", "resources", "test-results", "tmp"}
)
_ENVIRONMENT = ("bin", "Scripts", "lib", "lib64", "Lib", "include", "Include", "share")
_FILES = frozenset({".ds_store", "thumbs.db", "desktop.ini", ".git"})
_ENDINGS = (".swp", "~", *(ending for each in LANGUAGES.values() for ending in each.compiled_endings))


def clutter_in(path: str) -> str | None:
    """The start of `path` that makes it clutter, or None. A folder's path, given or returned, ends in `/`."""
    *folders, name = path.lower().split("/")
    for index, folder in enumerate(folders):
        hidden = folder.startswith(".") and folder != ".github"
        built = folder in _OUTPUT or (folder in _UNDER_BUILD and folders[index - 1 : index] == ["build"])
        # Under src, `out` is one of the student's packages.
        if (
            hidden
            or folder in _FOLDERS
            or folder.endswith(".egg-info")
            or (built and "src" not in folders[:index])
        ):
            return "/".join(path.split("/")[: index + 1]) + "/"
    return path if name in _FILES or name.startswith(("._", "~$")) or name.endswith(_ENDINGS) else None


def is_clutter(path: str) -> bool:
    """Whether a relative path with forward slashes is never part of anyone's work."""
    return clutter_in(path) is not None


def environments(paths: Collection[str]) -> tuple[str, ...]:
    """The folders among these paths that are virtual environments, under whatever name."""
    marked = [path.removesuffix(VENV_MARK) for path in paths if path.endswith(f"/{VENV_MARK}")]
    # An environment can be made in the project's own folder, so only its own subfolders go.
    return tuple(f"{folder}{inner}/" for folder in marked for inner in _ENVIRONMENT)
