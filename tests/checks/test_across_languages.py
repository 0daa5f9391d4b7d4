"""One set of checks, with the reference in one language and the work in the other."""

import pytest

from mutagrade.course.load import load_assignment
from mutagrade.intake.read import submission_from
from support import grade, write_tree

ASSIGNMENT = """\
format = 1
title = "Shop"
languages = ["{reference}", "{other}"]

[[part]]
id = "code"
kind = "implementation"
points = 10
python.files = ["shop.py"]
java.files = ["Shop.java"]
"""
PYTHON = """\
import dataclasses, datetime, decimal, itertools
@dataclasses.dataclass(order=True)
class Price:
    whole_cents: int
    def __str__(self): return f"{self.whole_cents}c"
    def __add__(self, other): return Price(self.whole_cents + other.whole_cents)
def power(n): return 7 ** n
def taxed(amount): return amount * decimal.Decimal("1.25")
def due(day, wait): return day + wait
def lengths(words): return {len(word): {word} for word in words}
def cheapest(prices): return min(prices, default=None)
def evens(): return itertools.count(0, 2)
def adder(n): return lambda x: x + n
def greet(name): print("Hello, " + name)
def tidy(numbers): numbers.sort()
"""
JAVA = """\
import java.math.*; import java.time.*; import java.util.*;
import java.util.function.*; import java.util.stream.*;
record Price(int wholeCents) implements Comparable<Price> {
    public String toString() { return wholeCents + "c"; }
    public int compareTo(Price other) { return wholeCents - other.wholeCents; }
    Price plus(Price other) { return new Price(wholeCents + other.wholeCents); }
}
public class Shop {
    static BigInteger power(int n) { return BigInteger.valueOf(7).pow(n); }
    static BigDecimal taxed(BigDecimal amount) { return amount.multiply(new BigDecimal("1.25")); }
    static LocalDateTime due(LocalDateTime day, Duration wait) { return day.plus(wait); }
    static Map<Integer, Set<String>> lengths(List<String> words) {
        return words.stream().collect(Collectors.groupingBy(word -> word.length(), Collectors.toSet()));
    }
    static Optional<Price> cheapest(List<Price> prices) { return prices.stream().min(Price::compareTo); }
    static IntStream evens() { return IntStream.iterate(0, n -> n + 2); }
    static UnaryOperator<Long> adder(int n) { return x -> x + n; }
    static void greet(String name) { System.out.println("Hello, " + name); }
    static void tidy(int[] numbers) { Arrays.sort(numbers); }
}
"""
FILES = {"python": ("shop.py", PYTHON), "java": ("Shop.java", JAVA)}
# Each check's calls, and the slip in each language that only this check can see.
CHECKS = [
    ("s.call('power', 8000)", ("7 ** n", "7 ** n + 1"), ("pow(n)", "pow(n).setBit(1)")),
    ("s.call('taxed', Decimal('0.10'))", ("1.25", "1.26"), ("1.25", "1.26")),
    ("s.call('due', datetime(2024, 2, 28), timedelta(1.5))", ("day +", "day -"), ("day.plus", "day.minus")),
    ("s.call('lengths', ['a', 'bb'])", ("len(word)", "str(len(word))"), ("length()", "length() + 1")),
    ("s.call('cheapest', [s.new('Price', 2), s.new('Price', 1)])", ("min(", "max("), ("min(", "max(")),
    ("s.call('evens')", ("0, 2", "0, 3"), ("n + 2", "n + 3")),
    ("s.call('adder', 2)(3)", ("x + n", "x - n"), ("x + n", "x - n")),
    ("s.call('greet', 'é')", ("Hello", "Hi"), ("Hello", "Hi")),
    ("s.call('tidy', [2, 1])", ("numbers.sort()", "pass"), ("Arrays.sort(numbers);", "")),
    ("(s.new('Price', 1) + s.new('Price', 2)).__str__()", ('}c"', '}p"'), ('"c"', '"p"')),
]


@pytest.mark.parametrize(("reference", "other"), [("python", "java"), ("java", "python")])
def test_right_work_passes_every_check_and_each_slip_fails_its_own(tmp_path, reference, other):
    checks = "from datetime import *\nfrom decimal import *\nfrom mutagrade.checks import *\n"
    for at, (calls, *_) in enumerate(CHECKS):
        checks += f"@check('code')\ndef test_{at}(compare):\n    s = Script(); {calls}; compare(s)\n"
    files = {"assignment.toml": ASSIGNMENT.format(reference=reference, other=other), "checks.py": checks}
    files |= {f"{language}/{name}": text for language, (name, text) in FILES.items()}
    write_tree(tmp_path / "reference/shop", files)
    assignment = load_assignment(tmp_path, "shop")

    def verdicts(text):
        part = grade(assignment, submission_from("s001", {FILES[other][0]: text.encode()})).parts[0]
        return [result.verdict for result in part.results]

    text = FILES[other][1]
    assert verdicts(text) == ["passed"] * len(CHECKS)
    for _, python, java in CHECKS:
        text = text.replace(*(python if other == "python" else java))
    assert verdicts(text) == ["failed"] * len(CHECKS)
