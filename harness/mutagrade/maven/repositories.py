"""Read files from Maven repositories. A file comes whole and with the right checksum, or not at all."""

import hashlib
import re
import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol
from urllib.request import url2pathname

from mutagrade.errors import CourseError, MachineError
from mutagrade.maven.settings import Route, Settings
from mutagrade.maven.xml import parse, text_at

if TYPE_CHECKING:
    import requests

# The seconds before each try of a download.
PAUSES = (0.0, 1.0, 3.0, 8.0)
_SECONDS_TO_CONNECT_AND_READ = (10, 60)
_DOWNLOADS_AT_ONCE = 5
_PASSING_FAULTS = (408, 425, 429)
_METADATA = "maven-metadata.xml"
# Such names cannot lead out of a repository's folder.
_NAME = re.compile(r"\w[\w.+-]*", re.ASCII)


class NotOffered(CourseError):
    """Every repository has answered, and none has the artifact."""


class Unreachable(MachineError):
    """No connection could be made to a repository, as on a machine with no network."""


class Artifact(NamedTuple):
    group: str
    name: str
    version: str = ""
    classifier: str = ""

    @classmethod
    def parse(cls, coordinate: str) -> "Artifact":
        return cls(*coordinate.split(":")[:4])

    def __str__(self) -> str:
        return ":".join(filter(None, self))

    @property
    def project(self) -> str:
        """`group:name`, which all its versions share."""
        return f"{self.group}:{self.name}"


class _Store(Protocol):
    title: str

    def read(self, path: str) -> bytes | None:
        """None only if the file is known not to be there."""

    def versions(self, path: str) -> list[str]: ...


class _Folder:
    def __init__(self, folder: Path) -> None:
        self.title = str(folder)
        self._folder = folder

    def read(self, path: str) -> bytes | None:
        try:
            return (self._folder / path).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise CourseError(f"{error.filename}: {error.strerror}") from None

    def versions(self, path: str) -> list[str]:
        return [pom.parent.name for pom in (self._folder / path).glob("*/*.pom")]


class _Server:
    def __init__(self, route: Route) -> None:
        self.title = re.sub(r"//[^/]*@", "//", route.url).replace(_central(), "Maven Central")
        if route.is_blocked:
            self.title += " (which settings.xml blocks)"
        self._route = route
        self._has_answered = False

    @cached_property
    def _session(self) -> "requests.Session":
        import requests

        return requests.Session()

    def read(self, path: str) -> bytes | None:
        import requests

        route = self._route
        if route.is_blocked:
            return None
        fault = ""
        for pause in PAUSES:
            time.sleep(pause)
            try:
                answer = self._session.get(
                    f"{route.url.rstrip('/')}/{path}",
                    auth=route.login,
                    headers=dict(route.headers),
                    proxies=dict.fromkeys(("http", "https"), route.proxy) if route.proxy else None,
                    timeout=_SECONDS_TO_CONNECT_AND_READ,
                )
            except requests.RequestException as error:
                fault = type(error).__name__
                if _made_no_connection(error) and not self._has_answered:
                    through = " through the proxy in settings.xml" if route.proxy else ""
                    raise Unreachable(f"{self.title} cannot be reached{through} ({fault}).") from None
                continue
            self._has_answered = True
            if answer.status_code == 200:
                return answer.content
            if answer.status_code in (404, 410):
                return None
            fault = f"HTTP {answer.status_code}"
            if answer.status_code in (401, 403, 407):
                raise MachineError(
                    f"{self.title} refuses to give {path} ({fault}). If it or a proxy needs a password, put "
                    "that in ~/.m2/settings.xml, as plain text or as ${env.NAME}."
                )
            if answer.status_code < 500 and answer.status_code not in _PASSING_FAULTS:
                break
        raise MachineError(f"{self.title} failed to give {path} ({fault}). Try again later.")

    def versions(self, path: str) -> list[str]:
        listing = self.read(f"{path}/{_METADATA}")
        root = parse(listing or b"<metadata/>", f"{self.title}: {path}/{_METADATA}")
        return [text_at(each) for each in root.iterfind("versioning/versions/version")]


def _made_no_connection(error: Exception) -> bool:
    """urllib3 gives a `reason` for a failure to connect, and none for an answer that broke off."""
    return isinstance(error, ValueError) or any(hasattr(cause, "reason") for cause in error.args)


class Repositories:
    """Repositories that are asked in turn. Nothing is written to any of them.

    `place` is one repository's URL or folder. Without it, they are those that Maven would ask. A relative
    path starts at `top`.
    """

    def __init__(self, place: str = "", top: Path = Path()) -> None:
        self._settings = Settings()
        self._top = top
        self._is_online = not place and not self._settings.is_offline
        # They are kept by where they lead, so a mirror of several is asked once.
        self._stores: dict[str, _Store] = {}
        if place:
            if not _is_web(place) and not _folder(place, top).is_dir():
                raise CourseError(f"{place} is neither a folder nor an http or https URL")
            self._add(Route(url=place, proxy=self._settings.proxy(place)))
        else:
            self._add(Route(url=str(self._settings.local_repository)))
            self.add(self._settings.repositories() | {"central": _central()})

    def add(self, urls: Mapping[str, str]) -> None:
        """Also ask these, which are given by their ids. Beside a `place`, only folders are added."""
        for name, url in urls.items():
            if not _is_web(url):
                self._add(Route(url=url))
            elif self._is_online:
                self._add(self._settings.route(name, url))

    def _add(self, route: Route) -> None:
        store = _Server(route) if _is_web(route.url) else _Folder(_folder(route.url, self._top))
        self._stores.setdefault(route.url.rstrip("/"), store)

    @property
    def title(self) -> str:
        titles = [store.title for store in self._stores.values()]
        return " or ".join(titles[1:] if self._is_online and titles[1:] else titles)

    def _file(self, artifact: Artifact, extension: str, stores: Iterable[_Store]) -> bytes:
        folder = f"{_path(artifact)}/{artifact.version}"
        for store in stores:
            stem = f"{artifact.name}-{_file_version(store, folder, artifact.version)}"
            path = f"{folder}/{'-'.join(filter(None, (stem, artifact.classifier)))}.{extension}"
            if (content := store.read(path)) is not None:
                _verify(store, path, content)
                return content
        raise NotOffered(f"{self.title} does not offer {artifact}")

    def pom(self, artifact: Artifact) -> bytes:
        try:
            return self._file(artifact._replace(classifier=""), "pom", self._stores.values())
        except NotOffered:
            # A jar that was put into a project's own repository often has no POM.
            added = [store for store in list(self._stores.values())[1:] if isinstance(store, _Folder)]
            self._file(artifact, "jar", added)
            return b"<project/>"

    def jars(self, coordinates: Sequence[str]) -> dict[str, bytes]:
        with ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as pool:
            return dict(zip(coordinates, pool.map(self._jar, coordinates), strict=True))

    def _jar(self, coordinate: str) -> bytes:
        content = self._file(Artifact.parse(coordinate), "jar", self._stores.values())
        if not content.startswith(b"PK"):
            raise CourseError(f"what {self.title} gives as {coordinate} is not a jar")
        return content

    def versions(self, artifact: Artifact) -> set[str]:
        path = _path(artifact._replace(version="any"))
        return {version for store in self._stores.values() for version in store.versions(path)}


def _central() -> str:
    from jgo.constants import MAVEN_CENTRAL_URL

    return MAVEN_CENTRAL_URL


def _is_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def _folder(place: str, top: Path) -> Path:
    # In `file://./lib`, which a POM's ${basedir} leads to, the dot is no host.
    path = (
        url2pathname(re.sub(r"^file:(?:/*(?=\.\.?/)|//(?:localhost)?|)", "", place))
        if place.startswith("file:")
        else place
    )
    return top / Path(path).expanduser()


def _path(artifact: Artifact) -> str:
    if not all(map(_NAME.fullmatch, (*artifact[:3], artifact.classifier or "none"))):
        raise CourseError(f"{artifact} is not group:artifact:version, with one exact version")
    return f"{artifact.group.replace('.', '/')}/{artifact.name}"


def _file_version(store: _Store, folder: str, version: str) -> str:
    """A snapshot that was deployed has the time and number of its build in its files' names."""
    if version.endswith("-SNAPSHOT") and (metadata := store.read(f"{folder}/{_METADATA}")):
        root = parse(metadata, f"{store.title}: {folder}/{_METADATA}")
        build = "-".join(text_at(root, f"versioning/snapshot/{key}") for key in ("timestamp", "buildNumber"))
        if _NAME.fullmatch(build):
            return version.removesuffix("SNAPSHOT") + build
    return version


def _verify(store: _Store, path: str, content: bytes) -> None:
    """Hold a file to the checksum beside it. Some repositories, such as Debian's, publish none."""
    for algorithm in ("sha1", "md5"):
        if (published := store.read(f"{path}.{algorithm}")) is not None:
            actual = hashlib.new(algorithm, content, usedforsecurity=False).hexdigest()
            if actual.encode() not in published.lower():
                raise CourseError(
                    f"{store.title} gives {path} with a wrong checksum. The file is damaged or was changed, "
                    "so it is not used."
                )
            return
