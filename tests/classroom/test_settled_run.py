"""After staff's decisions, nothing that `grade` writes or prints still asks for them."""

OPEN_WORDS = ("not marked yet", "Mark pending", "To review", "For staff", "build_error", "did not build")


def test_marked_and_waived_work_is_settled_everywhere(room):
    room.hand_in(s1="def double(n:\n", s2=room.no_negate)

    def everything(*options):
        printed = room.grade("--part", "code", "--part", "style", *options).stdout
        return printed + "".join(path.read_text(encoding="utf-8") for path in room.out.rglob("*.html"))

    before = everything()
    assert [word for word in OPEN_WORDS if word not in before] == []
    assert "The secret reason" in (room.out / "index.html").read_text(encoding="utf-8")
    staff = (room.out / "staff/s2.html").read_text(encoding="utf-8")
    assert 'href="../index.html"' in staff and "<li>def negate(n):" in staff

    rows = [
        "student,part,mark,waive,comment",
        "s1,code,5",
        "s1,style,1",
        "s2,style,2",
        "s2,,,test_negate,Unclear",
    ]
    (room.out / "marks.csv").write_text("\n".join(rows))
    everything()
    after = everything("--only", "s1")
    assert [word for word in (*OPEN_WORDS, "The secret reason") if word in after] == []
    assert "total 6/13" in after
