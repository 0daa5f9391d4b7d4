"""The class path that a list of dependencies leads to."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maven_repository import identity, need, publish, tags
from mutagrade.errors import CourseError
from mutagrade.maven import versions
from mutagrade.maven.pom import Poms
from mutagrade.maven.repositories import Repositories
from mutagrade.maven.resolve import Request, resolve, with_highest_versions


@pytest.fixture
def shop(tmp_path):
    for version in ("1", "1.5", "1.10", "2", "3-SNAPSHOT"):
        publish(tmp_path, f"money:{version}")
    return tmp_path


def class_path(shop, *wanted, managed=(), exclusions=None, gradle=False):
    poms = Poms(Repositories(str(shop)), 17)
    request = Request.of(
        *([f"org.shop:{each}" for each in names] for names in (wanted, managed)), exclusions or {}
    )
    found = resolve(with_highest_versions(request, poms) if gradle else request, poms)
    return " ".join(str(each).removeprefix("org.shop:") for each in found.jars)


def test_the_nearest_version_wins_in_maven_and_the_highest_in_gradle(shop):
    publish(shop, "till", "drawer", "money:1")
    publish(shop, "drawer", "money:2")
    publish(shop, "bank", "money:1.5")
    assert class_path(shop, "till:1", "bank:1") == "till:1 drawer:1 money:1 bank:1"
    assert class_path(shop, "till:1", "bank:1", gradle=True) == "till:1 drawer:1 money:2 bank:1"
    assert class_path(shop, "till:1", managed=["money:1.10"]) == "till:1 drawer:1 money:1.10"
    assert class_path(shop, "money:1", "bank:1", managed=["money:2"]) == "money:1 bank:1"


def test_what_is_excluded_optional_or_only_for_a_librarys_own_build_stays_out(shop):
    unused = [need("a", scope="test"), need("b", scope="provided"), need("c", optional="true")]
    publish(shop, "till", need("drawer", "key"), *unused)
    publish(shop, "drawer", need("lock", scope="runtime"), "money")
    publish(shop, "lock", "key", "till")
    assert class_path(shop, "till:1") == "till:1 drawer:1 lock:1 money:1"
    assert class_path(shop, "till:1", exclusions={"org.shop:till": ["*:money"]}) == "till:1 drawer:1 lock:1"
    assert class_path(shop, "till:1", exclusions={"org.shop:drawer": ["*:*"]}) == "till:1 drawer:1"


@pytest.mark.parametrize(
    ("wanted", "version"),
    [("[1,2)", "1.10"), ("[1.5]", "1.5"), ("(,1.5),(7,)", "1"), ("[1,)", "2"), ("RELEASE", "2")],
)
def test_a_range_in_a_librarys_pom_takes_the_newest_release(shop, wanted, version):
    publish(shop, "till", f"money:{wanted}")
    assert class_path(shop, "till:1") == f"till:1 money:{version}"


def test_a_range_overrules_a_nearer_version_and_two_that_disagree_are_refused(shop):
    publish(shop, "till", "money:1", "drawer")
    publish(shop, "drawer", "money:[1.5,2)")
    publish(shop, "bank", "money:[2,)")
    assert class_path(shop, "till:1") == "till:1 money:1.10 drawer:1"
    with pytest.raises(CourseError, match=r"org.shop:money in \[2,\) and \[1.5,2\)"):
        class_path(shop, "till:1", "bank:1")


def test_a_relocated_artifact_is_taken_from_its_new_place(shop):
    moved = tags(relocation=tags(artifactId="money"))
    publish(shop, "cash:2", packaging="pom", distributionManagement=moved)
    publish(shop, "till", "cash:2")
    assert class_path(shop, "till:1") == "till:1 money:2"
    assert class_path(shop, "cash:2", "money:1") == "money:2"


def test_parents_boms_and_profiles_give_a_library_its_versions(shop):
    publish(
        shop,
        "bill",
        packaging="pom",
        dependencyManagement=tags(dependencies=need("drawer:${project.version}")),
    )
    managed = need("money:${money}") + need("bill", type="pom", scope="import")
    profiles = [("[9,)", "lock"), ("1.8", "absent")]
    publish(
        shop,
        "parent",
        packaging="pom",
        name="S&oslash;ren",
        properties=tags(money="1", key="${project.parent.version}"),
        dependencyManagement=tags(dependencies=managed),
        profiles="".join(
            tags(profile=tags(activation=tags(jdk=jdk), dependencies=need(name))) for jdk, name in profiles
        ),
    )
    publish(
        shop, "till", "money:", "drawer:", "key:${key}", parent=identity("parent"), properties=tags(money="2")
    )
    for name in ("drawer", "key", "lock"):
        publish(shop, name)
    assert class_path(shop, "till:1") == "till:1 money:2 drawer:1 key:1 lock:1"


@pytest.mark.parametrize(
    ("more", "told"),
    [
        ({"parent": identity("till")}, "is its own parent"),
        (
            {"dependencyManagement": tags(dependencies=need("till", type="pom", scope="import"))},
            "its own BOM",
        ),
        ({"properties": tags(money="${money}${money}")}, "has no version that can be worked out"),
        ({"properties": tags(money="../../secret")}, "does not offer"),
        ({"properties": "<open>"}, "POM of org.shop:till:1: is not well-formed"),
    ],
)
def test_a_faulty_pom_is_named(shop, more, told):
    publish(shop, "till", "money:${money}", **more)
    with pytest.raises(Exception, match=told) as raised:
        class_path(shop, "till:1")
    assert raised.type.__module__.startswith("mutagrade") and len(str(raised.value)) < 25_000


@given(*[st.lists(st.integers(0, 12), min_size=3, max_size=3)] * 3)
def test_a_range_holds_what_lies_between_its_ends(low, version, high):
    low_text, text, high_text = (".".join(map(str, each)) for each in (low, version, high))
    assert versions.allows(f"[{low_text},{high_text})", text) == (low <= version < high)
    assert versions.allows(f"({low_text}, {high_text}]", text) == (low < version <= high)
