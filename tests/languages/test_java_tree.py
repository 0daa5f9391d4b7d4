"""Sound Java is parsed, broken Java is still outlined, and neither can stall the reader."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mutagrade.languages.java.source import salvage
from mutagrade.languages.java.source.declarations import read_declarations
from mutagrade.languages.java.source.scan import Outline
from mutagrade.languages.java.source.tree import leaves, parse
from mutagrade.languages.java.tokens import only_code
from mutagrade.languages.source.parsing import MAX_CHARACTERS

SOUND = '''/* é 😀 class Not { */ package a . b;
import static c.D.*; import e.F;
public class Größe extends Base {
  static final int ONE = 1, TWO = 2;
  private static char hidden = '{';
  String text = """
      class Nor { 😀 """ + "\\" }";
  enum Mood { GLAD, SAD }
  @Test void counts() { int local = 1; }
  public static void main(String[] args) { System.out.println(args[0]); }
}
record Pair(int left) implements Some { }
'''


def test_positions_count_characters():
    tree = parse(SOUND)
    assert [tree.name_of(node) for node in tree.find("method_declaration")] == ["counts", "main"]
    assert tree.name_of(tree.find("class_declaration")[0]) == "Größe"
    assert tree.text_of(tree.find("string_literal")[-1]) == '"\\" }"'


def test_the_tree_and_the_salvage_agree_on_sound_code():
    assert read_declarations(parse(SOUND)) == salvage.declarations(only_code(SOUND))


@pytest.mark.parametrize("tail", ["", "}", "oops", '"open', "class", "#", "int x = 1"])
def test_a_file_is_outlined_whatever_follows_its_code(tail):
    assert (parse(SOUND + tail) is None) == bool(tail)
    outline = Outline(SOUND + tail)
    assert outline.package == "a.b"
    assert [item.steps for item in outline.imports] == [("c", "D", "*"), ("e", "F")]
    assert [item.name for item in outline.types] == ["Größe", "Pair"]
    assert outline.importable["Größe"] == {"ONE", "TWO", "Mood", "main"}
    assert outline.importable["Mood"] == {"GLAD", "SAD"}
    assert {"counts", "hidden"} <= outline.members
    assert "local" in outline.own_names - outline.members
    assert outline.reads_arguments
    assert outline.declared.has_tests


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.integers(SOUND.index("extends"), len(SOUND)), st.sampled_from(["", '"', "/*", "{", " oops "]))
def test_a_file_cut_short_keeps_its_class(end, tail):
    outline = Outline(SOUND[:end] + tail)
    assert (outline.package, outline.types[0].name) == ("a.b", "Größe")


def test_deep_code_is_walked_without_recursion():
    tree = parse("class A { int x = " + "( " * 5000 + "1" + " )" * 5000 + "; }")
    assert len(list(leaves(tree.find("field_declaration")[0]))) == 10_005


def test_a_file_too_long_to_parse_is_outlined():
    text = SOUND + " " * MAX_CHARACTERS
    assert parse(text) is None
    assert Outline(text).declared == Outline(SOUND).declared


def test_text_that_is_quadratic_to_recover_from_is_given_up():
    """Left to recover, the parser runs out of this much memory or processor time."""
    script = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (500 << 20, 500 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
from mutagrade.languages.java.source.tree import parse
for piece in ("a<", "[>", "&a(", "-)-(", "-:{}", "a.:="):
    for end in ("", ";", '"', '"\\\\{" +;', "{", "'"):
        assert parse("class A { int x = 1; } x = " + piece * 10_000 + end) is None
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=240)
