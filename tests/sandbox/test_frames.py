"""The protocol reader, under any bytes and any way of cutting them."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mutagrade.sandbox.frames import MAX_REPLY, BadReply, Excerpt, Frames, parse_reply

MARK = b"\x010123456789abcdef"
noise = st.lists(
    st.sampled_from([b"\x01", b"\x010123", b"\n", b"text", b".", b"{}"]) | st.binary(max_size=9)
).map(b"".join)
replies = st.dictionaries(st.text(max_size=5), st.integers() | st.text(max_size=20), max_size=4)


@given(st.lists(st.tuples(noise, replies), min_size=1, max_size=4), st.integers(1, 40))
def test_replies_and_output_come_apart_however_they_are_cut(turns, size):
    stream = b""
    for printed, reply in turns:
        data = json.dumps(reply).encode()
        stream += MARK + b"+" + data[:1] + b"\n" + printed + MARK + b"." + data[1:] + b"\n"
    frames = Frames(MARK)
    for start in range(0, len(stream), size):
        frames.feed(stream[start : start + size])
    assert [parse_reply(reply) for reply in frames.replies] == [reply for _, reply in turns]
    assert frames.output.take() == b"".join(printed for printed, _ in turns).decode("utf-8", "replace")


@given(st.binary() | st.text('[]{}":,1e9-a', max_size=30).map(str.encode))
def test_any_bytes_give_an_object_or_a_bad_reply(data):
    with suppress(BadReply):
        assert json.dumps(parse_reply(data), allow_nan=False).startswith("{")


@pytest.mark.parametrize(
    "data", [b'{"a":1e999}', b"[]", b'{"a":' + b"[" * 99 + b"]" * 99 + b"}", b"[" * 10**6], ids=len
)
def test_infinite_or_deep_replies_are_refused(data):
    with pytest.raises(BadReply):
        parse_reply(data)


def test_a_reply_is_capped():
    with pytest.raises(BadReply, match="larger than"):
        Frames(MARK).feed((MARK + b"+" + b"x" * 4000 + b"\n") * (MAX_REPLY // 4000 + 1))


def test_long_output_is_kept_whole():
    pieces = (b"first", *[b"x" * 2**16] * 100, b"last")
    excerpt = Excerpt()
    for piece in pieces:
        excerpt.add(piece)
    assert (excerpt.take(), excerpt.size) == (b"".join(pieces).decode(), 0)
