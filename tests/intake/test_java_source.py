"""Repaired Java is compiled and run for real, every case in one JVM."""

import subprocess

import pytest

from mutagrade.languages.java.source.scan import Outline
from support import write_tree

RUNNER = """
import java.net.*; import java.nio.file.*; import java.util.*; import javax.tools.*;
public class Runner {
  public static void main(String[] args) throws Exception {
    for (int i = 0; i < args.length; i += 2) {
      Path folder = Path.of(args[i]);
      List<String> options = new ArrayList<>(List.of("-proc:none", "-d", args[i]));
      Files.walk(folder).map(Path::toString).filter(p -> p.endsWith(".java")).forEach(options::add);
      var errors = new java.io.ByteArrayOutputStream();
      Object result;
      try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
        ToolProvider.getSystemJavaCompiler().run(null, null, errors, options.toArray(new String[0]));
        var method = loader.loadClass(args[i + 1]).getDeclaredMethod("count");
        method.setAccessible(true);
        result = method.invoke(null);
      } catch (ReflectiveOperationException e) {
        result = e + " " + errors;
      }
      Files.writeString(folder.resolve("result"), result.toString());
    }
  }
}
"""
HELPER = """package util;
public class Words {
  public static final String OK = "ok", OTHER = "no";
  public static final int ONE = 1;
  public static String word() { return OK; }
  public enum Mood { GLAD, SAD }
  public static class Box { public String word = OK; }
}"""
WORDS = {"util/Words.java": HELPER}
BROKEN = {"gui/Board.java": "package gui; import javafx.stage.Stage; public class Board { broken"}


def unit(head, body, name="TallyCounter", modifier="public"):
    main = "public static void main(String[] args) { }"
    return f"{head}\n{modifier} class {name} {{ static String count() {{ {body} }} {main} }}\n"


def entry(head, body='return "ok";'):
    return {"task/TallyCounter.java": unit(head, body)}


API = {
    "no package": entry(""),
    "import on the package line": entry("package task; import java.util.*;", 'return List.of("ok").get(0);')
    | {"task/package-info.java": "package task;"},
    "package in a comment": entry(
        '/* package a; */ package\n  b . c;// "', 'return "package d;".isEmpty() ? "" : "ok";'
    ),
    "single import": entry("package task; import util.Words;", "return Words.word();") | WORDS,
    "wildcard import": entry("package task; import util.*; import gui.*;", "return Words.OK;")
    | WORDS
    | BROKEN,
    "unused import": entry("import gui.Board; // Board", 'String s = "Board"; return "ok";') | BROKEN,
    "qualified name": entry("package task;", "return new util\n.Words.Box().word;") | WORDS,
    "static import": entry("import static util.Words.word;", "return word();") | WORDS,
    "nested import": entry("import util.Words.Box;", "Box box = new Box(); return box.word;") | WORDS,
    "static wildcard": entry(
        "import static util.Words.*; import static util.Words.Mood.*;",
        "switch (GLAD) { case SAD: return OTHER; } "
        "switch (1) { case ONE: return new Box().word; } return word();",
    )
    | WORDS,
    "a helper that uses the entry": entry(
        "package task; import static back.Echo.*; import back.Echo.Box;", "return new Box().word + NONE;"
    )
    | {
        "back/Echo.java": "package back; import task.*; public class Echo { TallyCounter c; "
        'public static String NONE = ""; public static class Box { public String word = "ok"; } }'
    },
    "package on the entry alone": entry("package task;", "return Near.word;")
    | {"task/Other.java": 'class Near { static String word = "ok"; }'},
    "a library class with a namesake": entry("import java.util.*;", 'return List.of("ok").get(0);')
    | {"gui/List.java": "package gui; public class List { broken"},
    "nearest helper": entry("", "return Near.word;")
    | {
        "task/near (1).java.txt": 'public class Near { static String word = "ok"; }',
        "Near.java": "class Near { broken",
    },
    "file in the wrong case": {"tallycounter.JAVA": unit("", 'return "ok";')},
    "class in the wrong case": {
        "Tallycounter.java": unit("", 'new Tallycounter(); return "ok";', "Tallycounter")
    },
    "alias": {"Clicker.java": unit("", "return Aide.word;", "Clicker")}
    | {"Aide.java": 'class Aide { Clicker c; static String word = "ok"; }'},
    "class in another file": {"Main.java": unit("", 'return "ok";', modifier="") + "public class Main { }"},
}
OWN = unit("package one;", 'return "own";')
TESTERS = {
    "beside": ("package one;", "return TallyCounter.count();"),
    "imported": ("package two; import one.TallyCounter;", "return TallyCounter.count();"),
    "not handed in": ("import three.TallyCounter; import four.*;", "return TallyCounter.count();"),
    "qualified": ("package two;", "return one.TallyCounter.count();"),
    "static": ("import static one.TallyCounter.*;", 'return MAX > 0 ? TallyCounter.count() : "";'),
    "alias": ("", "return Clicker.count();"),
    "in the same file": ("class TallyCounter { }", "return TallyCounter.count();"),
}
PROGRAMS = {
    "packages kept": {
        "src/a/run.java": unit("package a; import util.*; import gui.*;", "return Words.OK;", "Run")
    }
    | {"src/util/Words.java": HELPER}
    | BROKEN,
    "stray package": {"Run.java": unit("package a;", "return Near.word;", "Run")}
    | {"Near.java": 'class Near { static String word = "ok"; }'},
}
CASES = {
    **{(name, package): ("counter", files) for name, files in API.items() for package in ("", "edu.lab")},
    **{(name, ""): ("app", files) for name, files in PROGRAMS.items()},
    **{
        (f"tester: {name}", ""): (
            "tester",
            {"one/CounterTest.java": unit(head, body, "CounterTest"), "one/TallyCounter.java": OWN},
        )
        for name, (head, body) in TESTERS.items()
    },
}


@pytest.fixture(scope="module")
def built(take, counter, tmp_path_factory):
    top = write_tree(tmp_path_factory.mktemp("java"), {"Runner.java": RUNNER})
    projects, arguments = {}, []
    for index, (case, (part, files)) in enumerate(CASES.items()):
        project = take(part, files, package=case[1]).project
        supplied = counter.tree("java") if part == "tester" else {}
        projects[case] = project, write_tree(top / str(index), {**supplied, **project.sources})
        path = project.entries[0]
        name = f"{Outline(project.sources[path]).package}.{path.rpartition('/')[2].removesuffix('.java')}"
        arguments += [projects[case][1], name.lstrip(".")]
    command = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", top / "Runner.java", *arguments]
    subprocess.run(command, check=True, timeout=240)
    return projects


@pytest.mark.parametrize("case", CASES, ids=" ".join)
def test_repaired_code_builds_and_runs_with_its_lines_in_place(case, built):
    project, folder = built[case]
    part, files = CASES[case]
    assert (folder / "result").read_text() == ("reference" if part == "tester" else "ok")
    for path, origin in project.origins.items():
        assert project.sources[path].count("\n") == files[origin].count("\n")
    if part == "counter":
        assert project.entries[0].endswith("TallyCounter.java")
        packages = {path.rpartition("/")[2]: Outline(text).package for path, text in project.sources.items()}
        assert packages.pop("Words.java", "util") == "util"
        assert packages.pop("Echo.java", None) in (None, "back" if case[1] else "")
        assert set(packages.values()) == {case[1]}


def test_each_repair_is_listed(take):
    assert take("counter", API["single import"]).repairs == (
        "Found TallyCounter.java in task/.",
        "Moved task/TallyCounter.java from package task to the default package.",
    )
