"""The classes and members that a Java suite needs, read from what javac made of it."""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence

from mutagrade.kinds.outline.languages import Need
from mutagrade.languages.java.classfile import STATIC, ClassFile, Method
from mutagrade.languages.java.reach import split_classes
from mutagrade.languages.project import Project
from mutagrade.languages.runtime import Build

_PRIVATE = 0x2
_CONSTRUCTOR = "<init>"
_TYPE = re.compile(r"(\[*)(?:L([^;]+);|(\w))")
_NAMES = ("boolean", "byte", "char", "short", "int", "long", "float", "double", "void")
_PRIMITIVES = dict(zip("ZBCSIJFDV", _NAMES, strict=True))


def needs(project: Project, build: Build, required: Sequence[str]) -> list[Need]:
    work, others = split_classes(build)
    suite = [
        file for name, file in others.items() if build.origins[name.replace("/", ".")] in project.entries
    ]
    classes = sorted({name for file in suite for name in file.classes} & work.keys())
    found = [Need(f"class {_simple(name)}", name, "") for name in classes]
    for symbol in sorted({symbol for file in suite for symbol in file.symbols}, key=repr):
        members = _members(work, symbol.owner, symbol.name)
        if member := next((each for each in members if each.descriptor == symbol.descriptor), None):
            found.append(Need(_spelt(symbol.owner, member), symbol.owner, symbol.name, [_shape(member)]))
    return found


def fault(need: Need, project: Project, build: Build) -> str:
    classes = {name.replace(".", "/"): ClassFile(base64.b64decode(code)) for name, code in build.code.items()}
    if need.owner not in classes:
        return f"Your code has no class {need.owner.replace('/', '.').replace('$', '.')}."
    if not need.name:
        return ""
    members = list(_members(classes, need.owner, need.name))
    if any(_shape(member) in need.calls for member in members):
        return ""
    if members:
        return f"Yours is {' or '.join(_spelt(need.owner, member) for member in members)}."
    ancestors = {name for file in _lineage(classes, need.owner) for name in file.supertypes}
    # A library's class may supply it.
    is_open = any(name not in classes and not name.startswith("java/lang/") for name in ancestors)
    return "" if is_open else f"{_simple(need.owner)} has no {need.name}."


def _lineage(classes: Mapping[str, ClassFile], name: str) -> Iterator[ClassFile]:
    if file := classes.get(name):
        yield file
        for base in file.supertypes:
            yield from _lineage(classes, base)


def _members(classes: Mapping[str, ClassFile], owner: str, name: str) -> Iterator[Method]:
    """The fields and methods of this name that a class has or inherits."""
    files = list(_lineage(classes, owner))[: 1 if name == _CONSTRUCTOR else None]
    return (member for file in files for member in (*file.fields, *file.methods) if member.name == name)


def _shape(member: Method) -> str:
    return f"{member.flags & (STATIC | _PRIVATE)} {member.descriptor}"


def _spelt(owner: str, member: Method) -> str:
    *parameters, result = (
        (_simple(name) or _PRIMITIVES[letter]) + "[]" * len(arrays)
        for arrays, name, letter in _TYPE.findall(member.descriptor)
    )
    words = [word for word, flag in (("private", _PRIVATE), ("static", STATIC)) if member.flags & flag]
    words += (
        ["new", _simple(owner)]
        if member.name == _CONSTRUCTOR
        else [result, f"{_simple(owner)}.{member.name}"]
    )
    return " ".join(words) + (f"({', '.join(parameters)})" if member.descriptor.startswith("(") else "")


def _simple(name: str) -> str:
    return name.rpartition("/")[2].replace("$", ".")
