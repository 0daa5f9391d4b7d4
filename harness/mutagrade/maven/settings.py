"""What Maven's settings.xml says about reaching repositories: mirrors, proxies, passwords and profiles."""

import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import quote, urlsplit
from xml.etree.ElementTree import Element

from mutagrade.errors import UsageError
from mutagrade.maven.xml import expand, parse, text_at


@dataclass(frozen=True, kw_only=True)
class Route:
    """Where a repository's files are really fetched from, and how."""

    url: str
    proxy: str = field(default="", repr=False)
    login: tuple[str, str] | None = field(default=None, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    is_blocked: bool = False


class Settings:
    """The user's file, and then that of the Maven that is installed. Neither need exist."""

    def __init__(self) -> None:
        self._roots = [_read(path) for path in _files() if path.is_file()]

    @property
    def local_repository(self) -> Path:
        named = next(filter(None, map(text_at, self._all("localRepository"))), "~/.m2/repository")
        return Path(named).expanduser()

    @property
    def is_offline(self) -> bool:
        return any(text_at(each) == "true" for each in self._all("offline"))

    def repositories(self) -> dict[str, str]:
        """The URLs that active profiles add, by their ids."""
        active = {text_at(each) for each in self._all("activeProfiles/activeProfile")}
        return {
            text_at(repository, "id"): text_at(repository, "url")
            for profile in self._all("profiles/profile")
            if text_at(profile, "id") in active or text_at(profile, "activation/activeByDefault") == "true"
            for repository in profile.iterfind("repositories/repository")
        }

    def route(self, name: str, url: str) -> Route:
        """The way to the repository with this id and URL, which may lead to a mirror of it."""
        mirrors = self._all("mirrors/mirror")
        named = [each for each in mirrors if text_at(each, "mirrorOf") == name]
        covering = [each for each in mirrors if _covers(text_at(each, "mirrorOf"), name, url)]
        is_blocked = False
        for mirror in (named + covering)[:1]:
            is_blocked = text_at(mirror, "blocked") == "true"
            name, url = text_at(mirror, "id"), url if is_blocked else text_at(mirror, "url")
        servers = (each for each in self._all("servers/server") if text_at(each, "id") == name)
        server = next(servers, Element("server"))
        user = text_at(server, "username")
        headers = server.iterfind("configuration/httpHeaders/property")
        return Route(
            url=url,
            proxy=self.proxy(url),
            login=(user, text_at(server, "password")) if user else None,
            headers={text_at(each, "name"): text_at(each, "value") for each in headers},
            is_blocked=is_blocked,
        )

    def proxy(self, url: str) -> str:
        """The URL of the proxy for an address, if it has one. As in Maven, one for HTTP serves HTTPS too."""
        address = urlsplit(url)
        usable = [each for each in self._all("proxies/proxy") if _serves(each, address.hostname or "")]
        for protocol in (address.scheme, "http"):
            for each in usable:
                if (text_at(each, "protocol") or "http").lower() == protocol:
                    user, password = (quote(text_at(each, key), safe="") for key in ("username", "password"))
                    login = f"{user}:{password}@" if user else ""
                    return f"http://{login}{text_at(each, 'host')}:{text_at(each, 'port') or 8080}"
        return ""

    def _all(self, path: str) -> list[Element]:
        return [element for root in self._roots for element in root.iterfind(path)]


def _files() -> list[Path]:
    files = [Path("~/.m2/settings.xml").expanduser()]
    if home := os.environ.get("MAVEN_HOME") or os.environ.get("M2_HOME"):
        files.append(Path(home, "conf/settings.xml"))
    elif program := shutil.which("mvn"):
        files.append(Path(program).resolve().parent.parent / "conf/settings.xml")
    return files


def _read(path: Path) -> Element:
    try:
        root = parse(path.read_bytes(), str(path))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    values = {f"env.{name}": value for name, value in os.environ.items()} | {"user.home": str(Path.home())}
    for element in root.iter():
        element.text = expand(element.text or "", values.get)
    return root


def _covers(mirror_of: str, name: str, url: str) -> bool:
    address = urlsplit(url)
    patterns = {each.strip() for each in mirror_of.split(",")}
    matching = {name, "*"}
    if address.scheme != "file" and address.hostname not in ("localhost", "127.0.0.1"):
        matching |= {"external:*", f"external:{address.scheme}:*"}
    return f"!{name}" not in patterns and bool(patterns & matching)


def _serves(proxy: Element, host: str) -> bool:
    exempt = re.split(r"[|,]", text_at(proxy, "nonProxyHosts").lower())
    return text_at(proxy, "active") != "false" and not any(fnmatchcase(host, each.strip()) for each in exempt)
