"""Zip files that depend only on their contents, and a wheel of the package that is running."""

import base64
import hashlib
import io
import zipfile
from collections.abc import Collection, Mapping
from importlib import metadata
from pathlib import Path

import mutagrade
from mutagrade.course.documents import bundled_course
from mutagrade.course.load import read_tree
from mutagrade.errors import MachineError

_WHEEL = "Wheel-Version: 1.0\nGenerator: mutagrade\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# The bundled course, and the one that `new` writes, which an instructor may have changed only a little.
_ASSIGNMENTS = ("bundled/", "authoring/templates/")


def zipped(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)
            # Unpackers heed the mode only if the entry says that it was made on Unix.
            entry.create_system = 3
            entry.external_attr = (0o100755 if path in executable else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def unzipped(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def own_wheel() -> tuple[str, bytes]:
    """The name and content of a wheel of this very code, with the schemas but no assignment.

    An installed package has no project to build from, so the wheel is put together from its files.
    """
    package = read_tree(Path(mutagrade.__file__).parent)
    package = {path: data for path, data in package.items() if not path.startswith(_ASSIGNMENTS)}
    schemas = read_tree(bundled_course() / "schemas")
    package |= {f"bundled/schemas/{path}": data for path, data in schemas.items()}
    files = {f"mutagrade/{path}": data for path, data in package.items()}

    stem = f"mutagrade-{mutagrade.__version__}"
    # The README comes after the headers, and quotes the bundled assignments' hints.
    files[f"{stem}.dist-info/METADATA"] = _installed("METADATA").partition("\n\n")[0].encode() + b"\n"
    files[f"{stem}.dist-info/entry_points.txt"] = _installed("entry_points.txt").encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL.encode()
    record = f"{stem}.dist-info/RECORD"
    lines = [f"{path},sha256={_checksum(data)},{len(data)}\n" for path, data in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zipped(files)


def _installed(name: str) -> str:
    found = next(iter(metadata.distributions(name="mutagrade")), None)
    if not (found and found.version == mutagrade.__version__ and (text := found.read_text(name))):
        raise MachineError(
            "The installed record of mutagrade is missing or stale. Install it again with pip."
        )
    return text


def _checksum(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
