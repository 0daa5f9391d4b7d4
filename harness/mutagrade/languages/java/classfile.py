"""Read and patch class files. They come from our own javac, so they are well formed."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

STATIC, NATIVE = 0x8, 0x100
INVOKE_VIRTUAL, INVOKE_STATIC, INVOKE_INTERFACE = 0xB6, 0xB8, 0xB9

_TEXT, _CLASS, _STRING, _FIELD, _METHOD, _INTERFACE_METHOD, _NAME_AND_TYPE, _HANDLE = (
    1,
    7,
    8,
    9,
    10,
    11,
    12,
    15,
)
# The size of a constant after its tag, by tag.
_SIZES = (0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2)
_IS_INTERFACE = 0x200
_PRIVATE_STATIC_SYNTHETIC = 0x100A
_MOST_CONSTANTS = 0xFF00
_INCREMENT, _TABLE_SWITCH, _LOOKUP_SWITCH, _WIDE = 0x84, 0xAA, 0xAB, 0xC4
# The length of each instruction, by its opcode, sixteen to a word. Those of no fixed length have 0.
_LENGTHS = [
    int(length)
    for length in "1111111111111111 2323322222111111 1111111111111111 1111112222211111 1111111111111111"
    " 1111111111111111 1111111111111111 1111111111111111 1111311111111111 1111111113333333 3333333332001111"
    " 1133333335532311 3311043355".replace(" ", "")
]
# The instructions that name a field or a method.
_USES = range(0xB2, 0xBA)


@dataclass(frozen=True)
class Symbol:
    """A field or a method, as a class names it. `owner` is like `java/util/List`."""

    owner: str
    name: str
    descriptor: str


@dataclass(frozen=True)
class Method:
    name: str
    descriptor: str
    flags: int
    # Where its instructions lie in the file.
    code: range


@dataclass(frozen=True)
class Use:
    """An instruction that names a field or a method, with its place in the file."""

    offset: int
    opcode: int
    symbol: Symbol


class ClassFile:
    def __init__(self, data: bytes) -> None:
        self.data = data
        # Where each constant begins, by its index.
        self._offsets = [0]
        end, count = 10, self.number(8)
        while len(self._offsets) < count:
            tag = data[end]
            # Longs and doubles take two places.
            self._offsets += [end, 0] if _SIZES[tag] == 8 else [end]
            end += 1 + _SIZES[tag] + (self.number(end + 1) if tag == _TEXT else 0)
        self.constants_end = end
        self.is_interface = bool(self.number(end) & _IS_INTERFACE)
        self.name = self._named(end + 2)

    def number(self, offset: int, size: int = 2) -> int:
        return int.from_bytes(self.data[offset : offset + size], signed=size == 4)

    @cached_property
    def texts(self) -> list[str]:
        """Every name, descriptor and string."""
        return [self._decoded(offset) for offset in self._constants(_TEXT)]

    @cached_property
    def strings(self) -> list[str]:
        return [self._text(offset + 1) for offset in self._constants(_STRING)]

    @cached_property
    def classes(self) -> set[str]:
        """The classes that its code and its declaration name. An array is named by its descriptor."""
        return {self._text(offset + 1) for offset in self._constants(_CLASS)}

    @cached_property
    def supertypes(self) -> list[str]:
        start = self.constants_end
        interfaces = range(start + 8, start + 8 + 2 * self.number(start + 6), 2)
        return [self._named(offset) for offset in (start + 4, *interfaces) if self.number(offset)]

    @cached_property
    def symbols(self) -> set[Symbol]:
        return set(map(self._symbol, self._constants(_FIELD, _METHOD, _INTERFACE_METHOD)))

    @cached_property
    def handles(self) -> set[Symbol]:
        """What its lambdas and method references stand for, and what sets them up."""
        return {self._symbol(self._offsets[self.number(offset + 2)]) for offset in self._constants(_HANDLE)}

    @property
    def fields(self) -> list[Method]:
        return self._fields[0]

    @cached_property
    def methods(self) -> list[Method]:
        return self._methods[0]

    @property
    def methods_span(self) -> range:
        """Where the table of methods lies, from its count onwards."""
        return range(self._fields[1], self._methods[1])

    def declares(self, symbol: Symbol) -> bool:
        members = (*self._fields[0], *self.methods)
        return any((each.name, each.descriptor) == (symbol.name, symbol.descriptor) for each in members)

    def uses(self, method: Method) -> Iterator[Use]:
        at = start = method.code.start
        while at < method.code.stop:
            opcode = self.data[at]
            if opcode in _USES:
                yield Use(at, opcode, self._symbol(self._offsets[self.number(at + 1)]))
            # A switch's table begins at a multiple of four.
            table = start + (at - start + 4) // 4 * 4
            if opcode == _TABLE_SWITCH:
                at = table + 12 + 4 * (self.number(table + 8, 4) - self.number(table + 4, 4) + 1)
            elif opcode == _LOOKUP_SWITCH:
                at = table + 8 + 8 * self.number(table + 4, 4)
            elif opcode == _WIDE:
                at += 6 if self.data[at + 1] == _INCREMENT else 4
            else:
                at += _LENGTHS[opcode]

    @cached_property
    def _fields(self) -> tuple[list[Method], int]:
        return self._members(self.constants_end + 8 + 2 * self.number(self.constants_end + 6))

    @cached_property
    def _methods(self) -> tuple[list[Method], int]:
        return self._members(self._fields[1])

    def _members(self, start: int) -> tuple[list[Method], int]:
        """The entries of a table of fields or methods, and where it ends."""
        members, at = [], start + 2
        for _ in range(self.number(start)):
            head, code = at, range(0)
            at += 8
            for _ in range(self.number(head + 6)):
                if self._text(at) == "Code":
                    code = range(at + 14, at + 14 + self.number(at + 10, 4))
                at += 6 + self.number(at + 2, 4)
            members.append(Method(self._text(head + 2), self._text(head + 4), self.number(head), code))
        return members, at

    def _constants(self, *tags: int) -> list[int]:
        return [offset for offset in self._offsets if offset and self.data[offset] in tags]

    def _symbol(self, offset: int) -> Symbol:
        pair = self._offsets[self.number(offset + 3)]
        return Symbol(self._named(offset + 1), self._text(pair + 1), self._text(pair + 3))

    def _named(self, offset: int) -> str:
        """The name of the class whose index stands at this offset."""
        return self._text(self._offsets[self.number(offset)] + 1)

    def _text(self, offset: int) -> str:
        """The text whose index stands at this offset."""
        return self._decoded(self._offsets[self.number(offset)])

    def _decoded(self, offset: int) -> str:
        return self.data[offset + 3 : offset + 3 + self.number(offset + 1)].decode(errors="surrogateescape")


class Patch:
    """Changes to a class that move none of its instructions, so that its tables all still hold."""

    def __init__(self, original: ClassFile) -> None:
        self._original = original
        self._data = bytearray(original.data)
        self._constants: dict[bytes, int] = {}
        self._methods: list[bytes] = []

    @property
    def has_room(self) -> bool:
        return self._original.number(8) + len(self._constants) < _MOST_CONSTANTS

    def call(self, method: Symbol) -> bytes:
        """The instruction that calls a static method of one of our classes, or one that was added to this."""
        in_interface = method.owner == self._original.name and self._original.is_interface
        pair = self._constant(_NAME_AND_TYPE, self._text(method.name), self._text(method.descriptor))
        owner = self._constant(_CLASS, self._text(method.owner))
        index = self._constant(_INTERFACE_METHOD if in_interface else _METHOD, owner, pair)
        return struct.pack(">BH", INVOKE_STATIC, index)

    def instruction(self, use: Use) -> bytes:
        return self._original.data[use.offset : use.offset + _LENGTHS[use.opcode]]

    def redirect(self, use: Use, method: Symbol) -> None:
        """Make a call go to a static method, which takes the call's receiver as its first argument."""
        length = _LENGTHS[use.opcode]
        self._data[use.offset : use.offset + length] = self.call(method).ljust(length, b"\0")

    def add_method(self, name: str, descriptor: str, code: bytes, slots: int) -> Symbol:
        """Add a static method with no branch. `slots` is the room that its arguments take."""
        body = struct.pack(">HHI", slots + 2, slots, len(code)) + code + bytes(4)
        names = self._text(name), self._text(descriptor)
        head = struct.pack(">HHHHHI", _PRIVATE_STATIC_SYNTHETIC, *names, 1, self._text("Code"), len(body))
        self._methods.append(head + body)
        return Symbol(self._original.name, name, descriptor)

    def apply(self) -> bytes:
        original, data = self._original, bytearray(self._data)
        methods = original.methods_span
        data[methods.stop : methods.stop] = b"".join(self._methods)
        struct.pack_into(">H", data, methods.start, len(original.methods) + len(self._methods))
        data[original.constants_end : original.constants_end] = b"".join(self._constants)
        struct.pack_into(">H", data, 8, original.number(8) + len(self._constants))
        return bytes(data)

    def _text(self, text: str) -> int:
        encoded = text.encode(errors="surrogateescape")
        return self._index(struct.pack(">BH", _TEXT, len(encoded)) + encoded)

    def _constant(self, tag: int, *indexes: int) -> int:
        return self._index(struct.pack(f">B{len(indexes)}H", tag, *indexes))

    def _index(self, constant: bytes) -> int:
        return self._constants.setdefault(constant, self._original.number(8) + len(self._constants))
