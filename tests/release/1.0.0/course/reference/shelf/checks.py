import pytest

from mutagrade.checks import Raised, Script, check, expect


def stocked():
    script = Script()
    shelf = script.new("Shelf")
    shelf.add("pear", 10)
    shelf.add("café", 2)
    shelf.add("fig", 2)
    return script, shelf


@check("shelf")
def test_collections(compare):
    """Tuples, sets and dicts"""
    script, shelf = stocked()
    shelf.span()
    shelf.names()
    shelf.counts()
    shelf.by_count()
    compare(script)


@check("shelf")
def test_scalars(compare):
    """Floats, booleans, enums and nothing"""
    full, shelf = stocked()
    empty = Script()
    for one in (shelf, empty.new("Shelf")):
        one.price(0.1)
        one.price(2.0)
        one.cheapest()
        one.has("fig")
        one.level()
        one.first()
    compare(full, empty)


@check("shelf")
def test_arguments(compare):
    """Lists, tuples, dicts and objects as arguments"""
    script, shelf = stocked()
    shelf.add_each(["fig", "nut"])
    shelf.add_each(("nut", "yam"))
    shelf.add_counts({"yam": 3, "date": 1})
    other = shelf.copy()
    other.merge(shelf)
    other.counts()
    shelf.total()
    compare(script)


@check("shelf")
def test_exceptions(compare):
    """Exceptions"""
    script, shelf = stocked()
    shelf.add("fig", 0)
    shelf.name_at(7)
    shelf.name_at(0)
    compare(script)


@check("shelf")
def test_files(compare):
    """Files and the adapter"""
    script, shelf = stocked()
    script.write("stock.txt", "old")
    shelf.save("stock.txt")
    script.read("stock.txt")
    script.read("absent.txt")
    script.call("total_of", "fig", 3)
    compare(script)


@check("shelf")
@pytest.mark.parametrize("boxes", [1, 2])
def test_boxes(student, reference, settings, boxes):
    """Items that fill {boxes} boxes"""
    items = boxes * settings["box"]
    expect(student.call("Shelf.boxes", items), reference.call("Shelf.boxes", items))


@check("shelf")
def test_live(student, reference):
    """Live proxies give plain values"""
    for code in (student, reference):
        shelf = code.new("Shelf")
        assert shelf.add("pear", 10) is None
        shelf.add_each(("fig",))
        other = shelf.copy()
        other.merge(shelf)
        assert other.span() == [2, 20]
        assert other.names() == ["fig", "pear"]
        assert other.counts() == {"fig": 2, "pear": 20}
        assert other.by_count() == {"2": ["fig"], "20": ["pear"]}
        assert other.price(0.5) == 11.0
        assert other.level() == "STOCKED"
        with pytest.raises(Raised) as caught:
            other.add("fig", -1)
        assert caught.value.message == "too few"


@check("shelf")
def test_batch(student, reference):
    """A script's values, as a list"""
    script, shelf = stocked()
    shelf.total()
    shelf.span()
    expect(student.run(script)[-2:], reference.run(script)[-2:])


def random_scripts(rng, reference):
    script, shelf = stocked()
    for _ in range(5):
        shelf.add(rng.choice(["fig", "nut"]), rng.randint(1, 9))
        shelf.total()
    return [script]


@check("shelf", needs=["test_collections"])
def test_generated(compare):
    """Seeded calls"""
    compare.generated(random_scripts)


@check("shelf", weight=2, hidden=True)
def test_hidden(compare, rng):
    """Any number of items"""
    script = Script()
    for items in rng.sample(range(12), 12):
        script.call("Shelf.boxes", items)
    compare(script)


@check("tally")
@pytest.mark.parametrize(("text", "typed"), [("a b\n", "c\n"), ("", "")], ids=["some", "none"])
def test_tally(student, reference, text, typed):
    """Words in {text!r} and {typed!r}"""
    mine, right = (code.program("in.txt", files={"in.txt": text}, stdin=typed) for code in (student, reference))
    expect([mine.stdout.strip(), mine.status], [right.stdout.strip(), right.status])
