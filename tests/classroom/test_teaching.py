"""What staff are shown of a real class: its mistakes, and all of each student's code."""

from support import write_tree

BUG = """format = 1
title = "Negation is forgotten"
kind = "bug"
hints = ["Try a sign."]

[[edit]]
file = "python/sums.py"
find = "return -n"
replace = "return n"
"""


def test_a_group_that_behaves_as_a_bug_does_has_its_title(room):
    write_tree(room.course, {"mutants/sums/sign.toml": BUG})
    zero = room.right.replace("-n", "n - n")
    room.hand_in(a=room.no_negate, b=room.no_negate.replace("n)", "n )"), c=zero, d=room.right)
    assert "Naming mistakes" in room.grade().stderr
    ranking = (room.out / "index.html").read_text().partition('id="mistakes"')[2]
    assert ranking.index("Negation is forgotten") < ranking.index("2 of 4") < ranking.index("1 of 4")
    assert "<li>    return n - n</li>" in ranking
    room.hand_in(d=zero + "\n")
    assert "Naming mistakes" not in room.grade().stderr


def test_the_staff_page_has_a_helper_that_does_not_compile(room):
    write_tree(room.work, {"a/sums.py": f"import aid\n{room.right}", "a/aid.py": "def broken_here(:\n"})
    room.grade()
    assert "<li>def broken_here(:" in (room.out / "staff/a.html").read_text()
