"""An assignment brings any jar, by file or by Maven coordinates, and marks with it offline."""

import json
import shutil
from pathlib import Path

import pytest

from maven_repository import jar, need, publish, serving
from mutagrade.course.copies import course_files
from mutagrade.course.load import load_assignment
from mutagrade.errors import CourseError, MachineError
from mutagrade.grading.grade import grade
from mutagrade.grading.grader import Grader
from mutagrade.intake.read import submission_from
from mutagrade.kits.gradescope import pack_gradescope
from mutagrade.languages.java.jars import libraries
from mutagrade.languages.java.jars.course_jars import course_jars
from support import mutagrade, write_tree

DEBIAN = Path("/usr/share/java")
REPOSITORY = 'repository = "/usr/share/maven-repo"\n'
SETTINGS = """format = 1
title = "Till"
languages = ["java"]
[java]
{java}
[[part]]
id = "till"
kind = "implementation"
points = 3
shared_process = true
java.files = ["Till.java"]
java.suite = ["suite/TillTest.java"]
"""
TILL = """public class Till {
    public interface Prices { int of(String item); }
    int total(Prices prices, String item, int count) { return prices.of(item) * count; }
}"""
SUITE = """class TillTest {
    @org.junit.jupiter.api.Test void assertj() {
        org.assertj.core.api.Assertions.assertThat(new Till().total(item -> 2, "fig", 3)).isEqualTo(6);
    }
    @org.junit.jupiter.api.Test void hamcrest() {
        org.hamcrest.MatcherAssert.assertThat(new Till().total(item -> 2, "fig", 1), org.hamcrest.Matchers.is(2));
    }
    @org.junit.jupiter.api.Test void mockito() {
        Till.Prices prices = org.mockito.Mockito.mock(Till.Prices.class);
        Till till = org.mockito.Mockito.spy(new Till());
        till.total(prices, "fig", 3);
        org.mockito.Mockito.verify(prices).of("fig");
    }
}"""
TOOLS = [
    "org.junit.jupiter:junit-jupiter-api:5.9.2",
    "org.assertj:assertj-core:3.14.0",
    "org.hamcrest:hamcrest:2.2",
    "org.mockito:mockito-core:2.23.0",
]
JUNIT4_SUITE = """public class TillTest {
    @org.junit.Test public void total() {
        org.assertj.core.api.Assertions.assertThat(new Till().total(item -> 2, "fig", 3)).isEqualTo(6);
    }
}"""


def write_course(course, java, suite=SUITE):
    files = {
        "assignment.toml": SETTINGS.format(java=java),
        "java/Till.java": TILL,
        "suite/TillTest.java": suite,
    }
    return write_tree(course / "reference/till", files)


def copy_jars(folder, *names):
    folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        shutil.copyfile(DEBIAN / f"{name}.jar", folder / f"{name}.jar")


def scores(course, *sources):
    with Grader(load_assignment(course, "till"), "landlock") as grader:
        return [grade(grader, submission_from("s", {"Till.java": text.encode()})).score for text in sources]


def test_dependencies_bring_junit_assertj_hamcrest_and_mockito_and_travel(tmp_path, monkeypatch):
    java = f"dependencies = {json.dumps(TOOLS)}\n"
    write_course(tmp_path / "course", java + REPOSITORY)
    copy = write_tree(tmp_path / "copy", course_files(load_assignment(tmp_path / "course", "till")))
    write_course(copy, java + 'repository = "gone"')
    monkeypatch.setattr(libraries, "jars", lambda name: pytest.fail(f"The machine's {name} was used."))
    empty = TILL.replace("prices.of(item) * count", "0")
    assert scores(copy, TILL, TILL.replace(" * count", ""), empty) == [3, 2, 0]


@pytest.mark.parametrize(
    ("listed", "names"), [("[]", ("junit4", "hamcrest", "assertj-core")), ('["junit4"]', ("assertj-core",))]
)
def test_a_folder_of_jars_serves_the_whole_course_and_counts_in_the_digest(tmp_path, listed, names):
    write_course(tmp_path, f'jars = ["lib ü"]\nlibraries = {listed}', JUNIT4_SUITE)
    copy_jars(tmp_path / "lib ü", *names)
    assert scores(tmp_path, TILL, TILL.replace("*", "+")) == [3, 0]
    before = load_assignment(tmp_path, "till")
    assert "lib ü/assertj-core.jar" in course_files(before)
    copy_jars(tmp_path / "lib ü/more", "gson")
    assert load_assignment(tmp_path, "till").digest != before.digest


def test_jars_go_into_the_gradescope_zip(tmp_path):
    write_course(
        tmp_path, f'jars = ["lib"]\ndependencies = ["junit:junit:4.13.2"]\n{REPOSITORY}', JUNIT4_SUITE
    )
    copy_jars(tmp_path / "lib", "assertj-core")
    pack_gradescope(assignment := load_assignment(tmp_path, "till"), tmp_path / "autograder.zip")
    shutil.unpack_archive(tmp_path / "autograder.zip", tmp_path / "source")
    assert (tmp_path / "source/course/reference/till/dependencies/junit.junit-4.13.2.jar").is_file()
    assert load_assignment(tmp_path / "source/course", "till").digest == assignment.digest


JUNIT5 = {
    **{f"junit-jupiter-{name}": "5.9.2" for name in ("api", "engine")},
    **{f"junit-platform-{name}": "1.9.1" for name in ("commons", "engine", "launcher")},
    "opentest4j": "1.2.0",
}


@pytest.mark.parametrize(
    ("versions", "told"),
    [
        ({"junit-jupiter-api": "5.9.2"}, "JUnit 5 lacks junit-jupiter-engine, junit-platform-commons"),
        (JUNIT5 | {"junit-platform-launcher": "1.12.0"}, "different releases: .*launcher-1.12.0.jar"),
        ({name: version.replace(".9.", ".4.") for name, version in JUNIT5.items()}, "5.4.2.jar is too old"),
    ],
)
def test_a_junit_that_is_not_whole_is_never_eked_out_with_the_machines(tmp_path, versions, told):
    folder = write_course(tmp_path, 'jars = ["lib"]\nlibraries = ["junit5"]')
    write_tree(
        folder / "lib", {f"{n}-{v}.jar": (DEBIAN / f"{n}.jar").read_bytes() for n, v in versions.items()}
    )
    with pytest.raises(CourseError, match=told):
        course_jars(load_assignment(tmp_path, "till").languages["java"])


@pytest.mark.parametrize(
    ("java", "told"),
    [
        ('libraries = ["assertj"]', "java.libraries: no library is called assertj"),
        ('jars = ["lib/none.jar"]', "java.jars: lib/none.jar is neither in"),
        ('jars = ["suite"]', "java.jars: the folder suite holds no jar"),
        ('jars = ["assignment.toml"]', "reference/till/assignment.toml is not a jar"),
        (f'jars = ["{DEBIAN}/gson.jar"]', "could not travel with the course"),
        (f'dependencies = ["junit:junit"]\n{REPOSITORY}', "'junit:junit' is not group:artifact:version"),
        (f'dependencies = ["junit:junit:99"]\n{REPOSITORY}', "maven-repo does not offer junit:junit"),
        ('dependencies = ["a:b:1"]\nrepository = "gone"', "java.repository: gone is neither a folder nor"),
    ],
)
def test_a_wrong_setting_is_a_course_error(tmp_path, java, told):
    folder = write_course(tmp_path, java)
    done = mutagrade("check", "till", folder / "java", "--course", tmp_path)
    assert done.returncode == 2
    assert "assignment.toml: java" in done.stderr and told in done.stderr


def test_a_repository_is_asked_once_and_its_jars_are_held_to_their_checksums(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    shop, course = tmp_path / "shop", tmp_path / "course"
    publish(shop, "till", "money")
    publish(shop, "money", need("unpublished", scope="test"))
    publish(shop, "broken", "unpublished")

    def names(*wanted):
        write_course(
            course, f'dependencies = {[f"org.shop:{name}:1" for name in wanted]}\nrepository = "{url}"'
        )
        return [each.name for each in load_assignment(course, "till").languages["java"].jars]

    both = ["org.shop.till-1.jar", "org.shop.money-1.jar"]
    till, money = (course / "reference/till/dependencies" / name for name in both)
    with serving(shop) as url:
        with pytest.raises(CourseError, match=r"does not offer org\.shop:unpublished"):
            names("broken")
        assert names("till") == both
        assert names("money") == both[1:] and not till.exists()
        assert names("till") == both
        till.write_bytes(money.read_bytes())
        with pytest.raises(CourseError, match=r"till-1\.jar: does not have its checksum"):
            names("till")
        till.unlink()
        publish(shop, "till", "money", content=jar("changed"))
        with pytest.raises(CourseError, match="is not the jar that was locked"):
            names("till")
        publish(shop, "till", "money")
        assert names("till") == both
    assert names("till") == both
    with pytest.raises(MachineError, match="cannot be reached"):
        names("money")


@pytest.mark.parametrize(("lock", "told"), [("format = 2", "reads format 1"), ("format = 1", "is damaged")])
def test_a_lock_that_cannot_be_read_is_not_replaced(tmp_path, lock, told):
    folder = write_course(tmp_path, f'dependencies = ["junit:junit:4.13.2"]\n{REPOSITORY}')
    (folder / "dependencies.lock").write_text(lock)
    with pytest.raises(CourseError, match=told):
        load_assignment(tmp_path, "till")


def test_a_kit_has_the_jars_and_not_the_repository(tmp_path):
    course, kit = tmp_path / "course", tmp_path / "kit"
    folder = write_course(
        course, f'jars = ["lib"]\ndependencies = ["junit:junit:4.13.2"]\n{REPOSITORY}', JUNIT4_SUITE
    )
    write_tree(folder, {"starter/java/Till.java": TILL.replace("prices.of(item) * count", "0")})
    copy_jars(course / "lib", "assertj-core")
    done = mutagrade("pack", "till", "--for=student", "--course", course, "--out", kit)
    assert done.returncode == 0, done.stderr
    ours, theirs = (load_assignment(top, "till").languages["java"] for top in (course, kit / ".mutagrade"))
    assert theirs.jars == ours.jars and len(ours.jars) == 3
    assert "repository" not in theirs.options
