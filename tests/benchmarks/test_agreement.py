"""The benchmark compares like with like. Nothing here is timed."""

import pytest

from support import ROOT, bundled, mutagrade


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    """The benchmarks are not installed with the package."""
    monkeypatch.syspath_prepend(ROOT)


def test_classes_are_seeded_mixed_and_distinct(tmp_path):
    from benchmarks.students import FORMS, MIX, make_class

    def sources(top):
        students = make_class(tmp_path / top / "class", list(FORMS.values()), 160, seed=1)
        for form in FORMS.values():
            qualities = [student.quality for student in students if student.form == form]
            assert [qualities.count(quality) for quality in MIX] == [14, 10, 6, 4, 4, 2]
        return [file.read_text() for student in students for file in sorted(student.folder.iterdir())]

    first = sources("first")
    assert len(set(first)) == len(first) == 240
    assert sources("second") == first


def test_the_baseline_and_the_harness_give_the_same_catches(tmp_path):
    from benchmarks.baseline import Baseline
    from benchmarks.marks import Marks, reported
    from benchmarks.students import FORMS, Quality, make_student

    qualities = [
        Quality("partial", "partial", ("plain", "backwards", "blocked", "hit")),
        Quality("false_alarm", "passed"),
    ]
    students = [
        make_student(tmp_path / "class" / f"s{number}", FORMS["python"], quality, seed=1)
        for number, quality in enumerate(qualities)
    ]
    done = mutagrade("grade", "backgammon", tmp_path / "class", "--out", tmp_path / "out", "--jobs", 1)
    assert done.returncode == 0, done.stderr
    baseline = Baseline(bundled("backgammon"), "python", tmp_path / "plain")

    caught = frozenset(bug.name for bug in baseline.bugs) - {"bug-01-too-far", "bug-08-leaves-board"}
    expected = [Marks(caught, False), Marks(None, True)]
    assert [baseline.grade(student) for student in students] == expected
    assert [reported(tmp_path / "out", student) for student in students] == expected


def test_an_imported_project_and_its_own_tests_agree_on_each_slip(tmp_path):
    from benchmarks.imported import IMPORTED, make_class, passed_in_report, passed_plainly

    kind, course = IMPORTED["imported-python"], ("--course", tmp_path / "course")
    students = make_class(kind, tmp_path / "class", 10)
    assert mutagrade("import", kind.project, "--name", "stock", *course).returncode == 0
    mutagrade("grade", "stock", tmp_path / "class", *course, "--out", tmp_path / "marks", "--jobs", 1)
    counts = [passed_in_report(tmp_path, student) for student in students]
    assert counts == [12] * 5 + [11] * 5
    assert [passed_plainly(kind, student) for student in students[4:]] == counts[4:]
