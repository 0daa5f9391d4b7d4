"""Files are read as they were saved, and a guess that may have cost marks goes to a person."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mutagrade.course.load import load_assignment
from mutagrade.intake.read import submission_from
from mutagrade.text import decode, decode_source
from support import grade, write_tree

CODE = {
    "Words.java": "// {comment}\npublic class Words {{\n"
    '    public static String word() {{ return "{word}"; }}\n}}\n',
    "words.py": '# {comment}\ndef word():\n    return "{word}"\n',
}
WESTERN = ["Größe", "élève naïf", "5 €", "“quoted” \u2013 dash", "Åse Ødegård", "ñ", "½", "ÄÖÜäöüß"]
EASTERN = {"gbk": "计数器 乗", "cp932": "表示する", "cp949": "안녕하세요", "big5": "計算功能成功"}


@pytest.mark.parametrize("name", CODE)
@pytest.mark.parametrize(("encoding", "word"), [*(("cp1252", word) for word in WESTERN), *EASTERN.items()])
def test_a_literal_is_read_as_it_was_saved(name, encoding, word):
    text = CODE[name].format(comment="Words", word=word)
    assert decode_source(text.encode(encoding))[0] == text


@pytest.mark.parametrize("start", ["# coding: {}", "#!/usr/bin/python3\n# -*- coding: {} -*-"])
@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("latin-1", "é"),
        ("cp1251", "я"),
        ("koi8-r", "я"),
        ("cp437", "é"),
        ("cp1250", "ł"),
        ("shift_jis", "表"),
    ],
)
def test_a_coding_line_is_obeyed(start, encoding, word):
    text = f"{start.format(encoding)}\nword = '{word}'\n"
    data = text.replace("\n", "\r\n").encode(encoding)
    assert decode_source(data)[0] == text


@pytest.mark.parametrize("declared", ["utf-8", "ascii", "utf-16", "rot13", "nonsense"])
def test_a_coding_line_that_does_not_fit_is_passed_over(declared):
    for encoding, word in (("cp1252", "Größe"), ("gbk", "返回当前的值")):
        text = CODE["words.py"].format(comment=f"coding: {declared}", word=word)
        assert decode_source(text.encode(encoding))[0] == text


@given(st.text(st.characters(exclude_categories=("Cs", "Cc"), exclude_characters="\ufeff")))
def test_utf8_is_never_taken_for_another_encoding(text):
    assert decode(text.encode()) == decode_source(text.encode())[0] == text


@pytest.mark.parametrize("ending", ["", "\x1a"])
def test_one_accent_far_into_a_file_is_found(ending):
    text = "student,mark\n" * 30_000 + "é,1\n"
    assert decode((text + ending).encode("cp1252")) == text


@given(st.sampled_from([b"", b"# coding: cp037\n", b"\xff\xfe", b"\xef\xbb\xbf", b"a\0"]), st.binary())
def test_any_bytes_give_text_that_can_be_written_as_utf8(start, rest):
    assert b"\r" not in decode_source(start + rest)[0].encode()


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    files = {
        "assignment.toml": 'format = 1\ntitle = "Words"\nlanguages = ["python", "java"]\n'
        '[[part]]\nid = "code"\n'
        'kind = "implementation"\npoints = 1\npython.files = ["words.py"]\njava.files = ["Words.java"]\n',
        "checks.py": "from mutagrade.checks import check, expect\n@check('code')\ndef test_word(student):\n"
        "    name = 'word' if student.language == 'python' else 'Words.word'\n"
        "    expect(student.call(name), 'Größe')\n",
        "python/words.py": CODE["words.py"].format(comment="", word="Größe"),
        "java/Words.java": CODE["Words.java"].format(comment="", word="Größe"),
    }
    course = tmp_path_factory.mktemp("course")
    write_tree(course / "reference/words", files)
    return load_assignment(course, "words")


@pytest.mark.parametrize("name", CODE)
@pytest.mark.parametrize(
    ("encoding", "word", "score", "flagged"),
    [
        ("cp1252", "Größe", 1, False),
        ("mac-roman", "Größe", 0, True),
        ("cp1252", "wrong", 0, False),
        ("utf-8", "Grüße", 0, False),
    ],
)
def test_a_guess_is_flagged_only_where_it_may_have_cost_marks(words, name, encoding, word, score, flagged):
    data = CODE[name].format(comment="Maße", word=word).encode(encoding)
    part = grade(words, submission_from("s1", {name: data})).parts[0]
    assert part.score == score
    assert any(f"{name} is not UTF-8" in note for note in part.review) == flagged
    assert any("Save it as UTF-8" in note for note in part.warnings) == flagged


def test_a_comment_that_stops_java_by_a_stray_backslash_is_flagged(words):
    data = CODE["Words.java"].format(comment="\xe9\\user", word="plain").encode("cp1252")
    part = grade(words, submission_from("s1", {"Words.java": data})).parts[0]
    assert part.verdict == "build_error" and any("is not UTF-8" in note for note in part.review)
