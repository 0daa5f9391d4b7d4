"""Downloads, and settings.xml. Every server here is the test's own."""

import base64
from urllib.parse import urlsplit

import pytest

from maven_repository import publish, serving, tags
from mutagrade.course.lock import LOCK, locked_jars
from mutagrade.errors import CourseError, MachineError, UsageError
from mutagrade.maven import repositories
from mutagrade.maven.settings import Settings
from support import write_tree

BOTH = ["org.shop.till-1.jar", "org.shop.money-1.jar"]


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.setattr(repositories, "PAUSES", (0, 0, 0))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("MAVEN_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    publish(tmp_path / "shop", "till", "money:[1,)")
    publish(tmp_path / "shop", "money")
    listing = tags(metadata=tags(versioning=tags(versions=tags(version="1"))))
    return write_tree(tmp_path / "shop", {"org/shop/money/maven-metadata.xml": listing})


def settings(shop, **sections):
    write_tree(shop.parent, {".m2/settings.xml": tags(settings=tags(**sections))})


def locked(shop, **table):
    return [
        jar.name
        for jar in locked_jars(shop.parent / "lab", {"dependencies": ["org.shop:till:1"]} | table, "java")
    ]


@pytest.mark.parametrize("fault", [503, 429, "cut"])
@pytest.mark.parametrize("file", ["till-1.pom", "till-1.pom.sha1", "maven-metadata.xml", "money-1.jar"])
def test_a_fault_is_tried_again_and_never_leaves_a_short_lock(shop, file, fault):
    faults = [fault] * 4
    with serving(shop, lambda request: faults and request.path.endswith(file) and faults.pop()) as url:
        with pytest.raises(MachineError, match=f"failed to give .*{file}"):
            locked(shop, repository=url)
        assert not (shop.parent / "lab").exists()
        assert locked(shop, repository=url) == BOTH and not faults


def test_a_server_that_goes_away_is_a_failure_and_not_a_machine_with_no_network(shop):
    with serving(shop) as url:
        source = repositories.Repositories(url)
        source.jars(["org.shop:till:1"])
    with pytest.raises(MachineError, match="failed to give"):
        source.jars(["org.shop:money:1"])
    with pytest.raises(repositories.Unreachable):
        repositories.Repositories(url).jars(["org.shop:money:1"])


@pytest.mark.parametrize("file", ["till/1/till-1.pom", "money/1/money-1.jar"])
def test_a_wrong_checksum_is_a_refusal(shop, file):
    with (shop / "org/shop" / file).open("ab") as changed:
        changed.write(b"\n")
    with serving(shop) as url, pytest.raises(CourseError, match=f"{file} with a wrong checksum"):
        locked(shop, repository=url)
    assert not (shop.parent / "lab" / LOCK).exists()


def test_a_mirror_stands_in_for_every_repository_with_its_password(shop, monkeypatch):
    monkeypatch.setenv("WORD", "sesame")
    login = f"Basic {base64.b64encode(b'staff:sesame').decode()}"
    with serving(shop, lambda request: request.headers["Authorization"] != login and 401) as url:
        mirrors = tags(mirror=tags(id="campus", mirrorOf="*", url=url))
        settings(shop, mirrors=mirrors)
        with pytest.raises(MachineError, match=r"refuses .*HTTP 401"):
            locked(shop)
        settings(
            shop,
            mirrors=mirrors,
            servers=tags(server=tags(id="campus", username="staff", password="${env.WORD}")),
        )
        assert locked(shop, extra_repositories={"course": f"{url}absent"}) == BOTH


def test_a_proxy_is_used_unless_the_host_is_exempt(shop):
    with serving(shop) as proxy, serving(shop, lambda request: 404) as empty:
        address = tags(host="127.0.0.1", port=urlsplit(proxy).port)
        settings(shop, proxies=tags(proxy=address + tags(nonProxyHosts="localhost|127.*")))
        with pytest.raises(CourseError, match=r"does not offer org\.shop:till:1"):
            locked(shop, repository=empty)
        settings(shop, proxies=tags(proxy=address))
        assert locked(shop, repository=empty) == BOTH


@pytest.mark.parametrize(
    ("mirror_of", "mirrored"),
    [
        ("central", "central"),
        ("*,!course", "central local"),
        ("external:*", "central course"),
        ("external:http:*", "course"),
    ],
)
def test_a_mirror_covers_what_maven_says(shop, mirror_of, mirrored):
    settings(shop, mirrors=tags(mirror=tags(id="m", mirrorOf=mirror_of, url="mirror")))
    urls = {"central": "https://a.example", "course": "http://b.example", "local": "http://localhost"}
    assert [
        name for name, url in urls.items() if Settings().route(name, url).url == "mirror"
    ] == mirrored.split()


def test_offline_only_the_local_repository_is_read(shop):
    settings(shop, offline="true", localRepository="${user.home}/shop")
    assert locked(shop) == BOTH
    with pytest.raises(CourseError, match=r"shop does not offer org\.shop:absent"):
        locked(shop, dependencies=["org.shop:absent:1"])


def test_a_change_of_exclusions_resolves_again(shop):
    assert locked(shop, repository=str(shop)) == BOTH
    assert locked(shop, repository=str(shop), exclusions={"org.shop:till": ["org.shop:money"]}) == BOTH[:1]
    assert locked(shop, repository="gone", exclusions={"org.shop:till": ["org.shop:money"]}) == BOTH[:1]


def test_broken_settings_are_named(shop):
    settings(shop, mirrors="<mirror>")
    with pytest.raises(UsageError, match=r"settings\.xml: is not well-formed"):
        locked(shop, repository=str(shop))
