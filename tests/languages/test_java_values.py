"""What the Java driver makes of arguments, results and effects, and how they are spelt."""

import datetime as dt
import math
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from java_code import ask, running
from mutagrade.languages.java.spelling import JavaSpeller
from mutagrade.languages.values import (
    READ,
    VOID,
    Absent,
    Effects,
    Function,
    Items,
    Keywords,
    MapOf,
    Record,
    Ref,
    Remote,
    SetOf,
)
from mutagrade.results import Call

# Each is an expression, and the value that it is read as.
RESULTS = {
    'BigInteger.TEN.pow(6000).negate()': -(10**6000),
    'new BigDecimal("1.10")': Decimal("1.10"),
    "-1 / 0.0": -math.inf,
    "new byte[] {1, -1}": [1, -1],
    "LocalDate.of(2024, 2, 29)": dt.date(2024, 2, 29),
    "Instant.EPOCH": dt.datetime(1970, 1, 1, tzinfo=dt.UTC),
    'Instant.EPOCH.atZone(ZoneId.of("Asia/Tokyo"))': dt.datetime(1970, 1, 1, tzinfo=dt.UTC),
    "Duration.ofMillis(-1500)": dt.timedelta(seconds=-1.5),
    "Duration.ofNanos(1)": Record("Duration", {"text": "PT0.000000001S"}),
    "LocalDate.MAX": Record("LocalDate", {"text": "+999999999-12-31"}),
    "Period.ofMonths(2)": Record("Period", {"text": "P2M"}),
    "Set.of(10, 2, -0.5, BigInteger.TWO.pow(70))": SetOf([-0.5, 2, 10, 2**70]),
    'Map.of(1, "a")': MapOf([(1, "a")]),
    'Map.of("$", 1)': MapOf([("$", 1)]),
    'Map.entry("a", 1)': ("a", 1),
    "List.of(Optional.of(1), OptionalInt.of(2), OptionalLong.empty(), OptionalDouble.of(.5))": [1, 2, None, 0.5],
    "Optional.of(new Pair(1, null))": Record("Pair", {"left_side": 1, "right": None}),
    "List.of(1, 2, 3).iterator()": Items([1, 2, 3]),
    "IntStream.iterate(1, n -> 2 * n)": Items([1, 2, 4], more=True),
    "(Iterable<Integer>) () -> List.of(7).iterator()": Items([7]),
    'new StringBuilder("ab")': "ab",
    "new Plain(5)": Record("Plain", {"count": 5}),
}  # fmt: skip
# Each is a parameter's type, an argument, and what Java then says that it was given.
ARGUMENTS = [
    ("BigInteger", 5, "5"),
    ("BigDecimal", 0.1, "0.1"),
    ("double", math.nan, "NaN"),
    ("byte[]", b"\x01\xff", "[1, -1]"),
    ("char[]", "ab", "[a, b]"),
    (
        "Instant",
        dt.datetime(1970, 1, 1, 1, tzinfo=dt.timezone(dt.timedelta(hours=1))),
        "1970-01-01T00:00:00Z",
    ),
    ("Optional<Double>", 1, "Optional[1.0]"),
    ("OptionalInt", None, "OptionalInt.empty"),
    ("TreeSet<Character>", SetOf(["b", "a"]), "[a, b]"),
    ("Deque<? extends Double>", [1], "[1.0]"),
    ("List<Double>[]", [[1]], "[[1.0]]"),
    ("SortedMap<Long, Set<Double>>", MapOf([(2, [1]), (1, [])]), "{1=[], 2=[1.0]}"),
    ("Pair", Record("Pair", {"right": 2, "left_side": 1}), "Pair[leftSide=1, right=2]"),
]
MEMBERS = """
record Pair(Object leftSide, Object right) { }
static class Plain {
    private int count;
    Plain(int count) { this.count = count; }
    int getCount() { return count; }
}
static class Money implements Comparable<Money>, Iterable<Integer> {
    final int cents;
    Money(int cents) { this.cents = cents; }
    Money plus(Money other) { return new Money(cents + other.cents); }
    Money same() { return this; }
    int size() { return cents; }
    public String toString() { return cents + "c"; }
    public boolean equals(Money other) { return true; }
    public int compareTo(Money other) { return 10 * (cents - other.cents); }
    public Iterator<Integer> iterator() { return List.of(cents).iterator(); }
}
interface Rule { long of(long n); default long twice(long n) { return of(of(n)); } }
static Money money(int cents) { return new Money(cents); }
static Iterable<Integer> promised() { return new Money(3); }
static Iterable<Integer> once() { return Stream.of(4)::iterator; }
static Iterable<Integer> endless() { return () -> Stream.generate(() -> 0).iterator(); }
static Object same(Object value) { return value; }
static Object loop() { List<Object> list = new ArrayList<>(); list.add(list); return list; }
static int next(int n) { return n + 1; }
static int byLength(String a, String b) { return a.length() - b.length(); }
static long applyTwice(Rule rule) { return rule.twice(1); }
static double mapped(Function<Integer, Double> f) { return f.apply(1); }
static long total(IntStream numbers, Iterator<Long> more) { return numbers.sum() + more.next(); }
static UnaryOperator<Double> halver() { return x -> x / 2; }
static void sortDown(List<String> words, Comparator<String> order) { words.sort(order.reversed()); }
static void say(int[] left, int[] changed) { System.out.print("é\\r\\n"); changed[0]++; }
static void fail(List<Object> items) { items.add(1); throw new IllegalStateException(); }
static void bump(Plain plain) { plain.count++; }
static void flood(char last) { System.out.print("x".repeat(2_200_000) + last); }
"""
MEMBERS += "".join(f"static Object give{at}() {{ return {text}; }}" for at, text in enumerate(RESULTS))
MEMBERS += "".join(
    f"static String take{at}({kind} x) {{ return Arrays.deepToString(new Object[] {{x}}); }}"
    for at, (kind, *_) in enumerate(ARGUMENTS)
)


@pytest.fixture(scope="module")
def code():
    with running(MEMBERS) as proxy:
        yield proxy


def read(code, name, *args, most=3):
    return ask(code, (None, name, *args), (0, READ, most, {"Plain": ["count"]}))[1]


def test_results_arrive_whole(code):
    for at, (text, expected) in enumerate(RESULTS.items()):
        assert read(code, f"give{at}") == expected, text


def test_arguments_take_the_declared_type(code):
    for at, (kind, value, seen) in enumerate(ARGUMENTS):
        assert ask(code, (None, f"take{at}", value)) == [f"[{seen}]"], kind
    assert ask(code, (None, "total", Items([1, 2]), [3]), (None, "next", 2**70)) == [6, Absent("next")]


ZONES = st.none() | st.integers(-1080, 1080).map(lambda minutes: dt.timezone(dt.timedelta(minutes=minutes)))
SINGLE = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.integers(-(2**200), 2**200),
    st.floats(),
    st.text(max_size=4),
    st.decimals(allow_nan=False, allow_infinity=False).filter(bool),
    st.dates(),
    st.times(timezones=ZONES).map(lambda time: time.replace(fold=0)),
    st.datetimes(timezones=ZONES).map(lambda time: time.replace(fold=0)),
    st.timedeltas(dt.timedelta(days=-(10**8)), dt.timedelta(days=10**8)),
    st.sets(st.integers(-(2**70), 2**70), max_size=4).map(lambda items: SetOf(sorted(items))),
)
VALUES = st.recursive(
    SINGLE,
    lambda inner: st.one_of(
        st.lists(inner, max_size=3),
        st.dictionaries(st.text("ab", max_size=2), inner, max_size=3),
        st.dictionaries(st.integers() | st.dates(), inner, min_size=1, max_size=3).map(
            lambda pairs: MapOf(list(pairs.items()))
        ),
        st.builds(lambda left, right: Record("Pair", {"left_side": left, "right": right}), inner, inner),
    ),
    max_leaves=6,
)


@settings(max_examples=200)
@given(VALUES)
def test_every_value_comes_back_exactly_so_no_two_are_confused(code, value):
    assert repr(read(code, "same", value)) == repr(value)


def test_a_call_leaves_what_is_readable_untouched(code):
    values = ask(code, (None, "money", 3), (0, "__iter__"), (1, "has_next"), (1, "__next__"), (0, "same"))
    assert values[1].readable
    assert values[2:] == [True, 3, Remote(4, "Money", own=True)]


def test_an_iterable_of_the_codes_own_gives_its_items_if_they_are_all_that_was_promised(code):
    values = ask(code, (None, "money", 3), (None, "promised"), (None, "once"), (None, "endless"))
    seen = [(value.content, value.readable) for value in values]
    assert seen == [(None, False), ([3], False), ([4], False), (None, True)]
    assert [read(code, name) for name in ("promised", "once", "endless")] == [
        Items([3]),
        [4],
        Items([0, 0, 0], more=True),
    ]


def test_a_cycle_ends_in_an_object(code):
    assert [(item.type, item.readable) for item in read(code, "loop")] == [("ArrayList", False)]


def test_special_methods_reach_javas_own(code):
    made = (None, "money", 1), (None, "money", 2), (0, "__add__", Ref(1))
    operators = ("__lt__", "__le__", "__gt__", "__ge__", "__eq__", "__ne__")
    asked = [(0, name, Ref(other)) for other in (1, 0) for name in operators]
    values = ask(code, *made, (2, "__str__"), (2, "__len__"), (2, "__bool__"), *asked)[3:]
    assert values[:3] == ["3c", 3, True]
    assert values[3:] == [True, True, False, False, False, True, False, True, False, True, True, False]


def test_a_special_method_is_missed_by_the_name_that_transcripts_give_it(code):
    names = "lt ge len contains getitem setitem delitem iter reversed next call add sub mul truediv floordiv"
    names += " mod pow neg abs and or xor invert lshift rshift int float"
    specials = [f"__{name}__" for name in names.split()]
    values = ask(code, (None, "same", Record("Plain", {"count": 1})), *((0, name) for name in specials))
    assert values[1:] == [Absent(JavaSpeller().name(name)) for name in specials]


def test_functions_are_arguments_and_results(code):
    passed = [(None, name, Function("next")) for name in ("apply_twice", "mapped")]
    assert ask(code, *passed, (None, "mapped", Function("absent"))) == [3, 2.0, Absent("mapped")]
    assert ask(code, (None, "halver"), (0, "__call__", 3))[1] == 1.5
    sort = (None, "sort_down", ["a", "ccc", "bb"], Function("Main.by_length"))
    assert ask(code, sort) == [Effects(VOID, changed={0: ["ccc", "bb", "a"]})]


def test_effects_belong_to_the_call_that_had_them(code):
    said, quiet = ask(code, (None, "say", [1], [1]), (None, "same", [1]))
    assert (said, quiet) == (Effects(VOID, "é\n", {1: [2]}), [1])
    failed = ask(code, (None, "money", 1), (None, "fail", [Ref(0)]))[1]
    assert (failed.value.types[0], failed.changed) == ("IllegalStateException", {0: [Ref(0), 1]})
    bumped = ask(code, (None, "bump", Record("Plain", {"count": 1})))[0]
    assert bumped.changed == {0: Record("Plain", {"count": 2})}


def test_keywords_follow_in_the_order_written(code):
    assert ask(code, (None, "by_length", "abc", Keywords({"other": "a"}))) == [2]


def test_a_flood_of_output_is_cut_and_still_told_apart(code):
    first, second, again = (ask(code, (None, "flood", last))[0].printed for last in "aba")
    assert first == again != second
    assert len(first) < 2_200_000


def test_what_is_spelt_compiles_and_is_the_same_value():
    values = [
        -(7**6000),
        2**40,
        math.inf,
        Decimal("1E+3"),
        [dt.date(1, 1, 1), dt.time(1, 2, tzinfo=dt.UTC), dt.datetime(2020, 1, 2, 3, 4, 5, 6)],
        [dt.timedelta(microseconds=-1), dt.timedelta(days=100)],
        MapOf([(1, SetOf(["a"]))]),
        Record("Pair", {"left_side": True, "right": None}),
        Items([1, 2]),
    ]
    spelt = JavaSpeller().literal([*values, b"\x01\xff"])
    with running(
        f"record Pair(Object leftSide, Object right) {{ }} static Object all() {{ return {spelt}; }}"
    ) as code:
        assert read(code, "all") == [*values, [1, -1]]


def test_an_operator_is_spelt_as_its_method():
    calls = [Call(id=0, kind="method", name=name) for name in ("__le__", "__ne__", "__add__")]
    spelt = [JavaSpeller().expression(call, "a", ["b"]) for call in calls]
    assert spelt == ["a.compareTo(b) <= 0", "!a.equals(b)", "a.add(b)"]
    assert JavaSpeller().expression(calls[2], "a", ['"b=1"', "by=2"]) == 'a.add("b=1", /* by */ 2)'
