"""Find the JDK, and build the driver with it."""

import os
import re
import shutil
import subprocess
import tempfile
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mutagrade.errors import MachineError
from mutagrade.languages.java import libraries
from mutagrade.storage import cache_folder, digest

_DRIVER = Path(__file__).parent / "driver"
_OLDEST = 11
_INSTALL = (
    "On Debian or Ubuntu, run: apt-get install default-jdk-headless. Elsewhere, install one from "
    "adoptium.net. JAVA_HOME chooses among several."
)


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: str

    @property
    def feature(self) -> int:
        """17 for 17.0.15, and 8 for 1.8.0."""
        return int(re.findall(r"\d+", self.version.removeprefix("1."))[0])

    def tool(self, name: str) -> str:
        return shutil.which(name, path=self.home / "bin") or name

    def require(self, release: int) -> None:
        if self.feature < (needed := max(release, _OLDEST)):
            raise MachineError(
                f"Java {needed} or newer is needed, and {self.home} is Java {self.feature}. {_INSTALL}"
            )

    def linked_files(self) -> list[str]:
        """What the JDK's links lead to outside its home, as Debian keeps its settings in /etc."""
        links = (
            path for top in ("conf", "lib") for path in (self.home / top).rglob("*") if path.is_symlink()
        )
        return [str(link.resolve()) for link in links]


def find_jdk() -> Jdk:
    """The JDK in JAVA_HOME, or else the one whose javac is on the path."""
    return _find_jdk(os.environ.get("JAVA_HOME", ""), os.environ.get("PATH", ""))


@cache
def _find_jdk(java_home: str, search_path: str) -> Jdk:
    javac = shutil.which("javac", path=Path(java_home, "bin") if java_home else search_path)
    if javac is None:
        where = f"JAVA_HOME ({java_home}) holds no JDK" if java_home else "No JDK is installed"
        raise MachineError(f"{where}, so Java cannot be graded. {_INSTALL}")
    home = Path(javac).resolve().parent.parent
    release = home / "release"
    if release.is_file() and (version := re.search(r'JAVA_VERSION="(.+?)"', release.read_text())):
        return Jdk(home, version.group(1))
    # macOS and version managers put a stand-in on the path, which can say where the real one is.
    command = [javac, "-J-XshowSettings:properties", "-version"]
    printed = subprocess.run(command, capture_output=True, text=True, check=False).stderr
    settings = dict(re.findall(r"java\.(home|version) = (.+)", printed))
    if len(settings) < 2:
        raise MachineError(f"{javac} is not a working JDK, so Java cannot be graded. {_INSTALL}")
    return Jdk(Path(settings["home"]), settings["version"])


def versions(listed: tuple[str, ...]) -> dict[str, str]:
    try:
        found = {"jdk": find_jdk().version}
    except MachineError:
        found = {"jdk": "missing"}
    for name in listed:
        jars = libraries.find(name)
        found[name] = f"{jars[0].name} {_stamp(jars)[:8]}" if jars else "missing"
    return found


def _stamp(jars: tuple[Path, ...]) -> str:
    """A digest that changes with the jars, and that is the same on every machine that has them."""
    return digest(*(f"{jar.name} {jar.stat().st_size}" for jar in jars))


@cache
def driver_jar(jdk: Jdk, framework: str | None = None) -> Path:
    """The compiled driver, or the part of it that runs one test framework. Built once and kept."""
    frameworks = {_DRIVER / f"{name.title()}.java" for name in ("junit4", "junit5")}
    sources = sorted(set(_DRIVER.glob("*.java")) - frameworks)
    needs: tuple[Path, ...] = ()
    if framework:
        sources = [_DRIVER / f"{framework.title()}.java"]
        needs = (driver_jar(jdk), *libraries.jars(framework))
    key = digest(jdk.version, _stamp(needs), *map(Path.read_bytes, sources))
    jar = cache_folder() / "java" / f"{framework or 'driver'}-{key}.jar"
    if jar.is_file():
        return jar
    jdk.require(_OLDEST)
    jar.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=jar.parent) as name:
        folder = Path(name)
        # Inline concatenation spares each JVM the start-up of invokedynamic.
        options = ["-J-XX:TieredStopAtLevel=1", "-XDstringConcat=inline", "-proc:none", "-nowarn", "-d", name]
        options += ["-cp", os.pathsep.join(map(str, needs or [folder]))]
        done = subprocess.run(
            [jdk.tool("javac"), *options, *sources], capture_output=True, text=True, check=False
        )
        if done.returncode:
            what = (
                f"{libraries.LIBRARIES[framework].title} is too old for us, or" if framework else "The driver"
            )
            raise MachineError(f"{what} does not compile with Java {jdk.version}: {done.stderr[:400]}")
        with zipfile.ZipFile(folder / "draft.jar", "w") as archive:
            for file in sorted(folder.rglob("*.class")):
                archive.write(file, file.relative_to(folder))
        # Another process may be using the jar that it built meanwhile.
        if not jar.exists():
            (folder / "draft.jar").replace(jar)
    return jar
