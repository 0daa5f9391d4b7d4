"""Which Java method a call reaches, and the standard streams that it finds."""

import pytest

from java_code import running

MEMBERS = """
static String pick(int x) { return "int"; }
static String pick(long x) { return "long"; }
static String pick(double x) { return "double"; }
static String pick(String x) { return "String"; }
static String pick(Object x) { return "Object"; }
static String pick(int[] x) { return "int[]"; }
static String pick(double[] x) { return "double[]"; }
static String pick(Shape x) { return "Shape"; }
static String pick(Square x) { return "Square"; }
static String join(String first, int... rest) { return first + Arrays.toString(rest); }
static String join(String first, int only) { return "fixed"; }
interface Named { default String name() { return "default"; } }
static class Shape implements Named { int sides = 4; String name(int n) { return "own"; } }
static class Square extends Shape { }
static Comparator<String> order() { return Comparator.reverseOrder(); }
static java.nio.file.Path path() { return java.nio.file.Path.of("a", "b"); }
"""
CONSOLE = """
public static void main(String[] args) throws IOException {
    Reader in = args[0].equals("bytes")
        ? new InputStreamReader(new FileInputStream(FileDescriptor.in)) : new FileReader(FileDescriptor.in);
    Writer out = args[0].equals("bytes")
        ? new OutputStreamWriter(new FileOutputStream(FileDescriptor.out))
        : new FileWriter(FileDescriptor.out);
    try (BufferedReader lines = new BufferedReader(in); PrintWriter printer = new PrintWriter(out)) {
        for (String line; (line = lines.readLine()) != null;) printer.println(line.toUpperCase());
    }
    new FileOutputStream(FileDescriptor.err).close();
    System.err.print("done");
    try (FileWriter file = new FileWriter("kept.txt")) { file.write("a real file"); }
}
"""


@pytest.fixture(scope="module")
def code():
    with running(MEMBERS + CONSOLE) as proxy:
        yield proxy


def test_the_overload_is_the_one_that_javac_would_choose(code):
    chosen = [code.call("pick", value) for value in (1, 2**40, 0.5, "a", True, [1], [0.5])]
    assert chosen == ["int", "long", "double", "String", "Object", "int[]", "double[]"]
    assert [code.call("pick", code.new(name)) for name in ("Shape", "Square")] == ["Shape", "Square"]


def test_varargs_are_gathered_unless_a_fixed_method_fits(code):
    joined = [code.call("join", "a", *rest) for rest in ((), (1,), (1, 2), ([1, 2, 3],))]
    assert joined == ["a[]", "fixed", "a[1, 2]", "a[1, 2, 3]"]


def test_inherited_members_are_found(code):
    square = code.new("Square")
    assert (square.name(), square.name(1), square.sides()) == ("default", "own", 4)


def test_a_hidden_class_of_the_jdk_is_called_through_its_interfaces(code):
    assert code.call("order").compare("a", "b") == 1
    assert code.call("path").get_name_count() == 2


@pytest.mark.parametrize("kind", ["bytes", "letters"])
def test_streams_on_file_descriptors_are_the_programs_own(code, kind):
    for _ in range(2):
        output = code.program(kind, stdin="é one\ntwo\n")
        assert (output.stdout, output.stderr, output.status) == ("É ONE\nTWO\n", "done", 0)
