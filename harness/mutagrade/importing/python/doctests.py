"""Turn the solution's doctests into checks. The examples are the instructor's, and are judged by us."""

import ast
import doctest
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from mutagrade.errors import UsageError
from mutagrade.importing.languages import Examples
from mutagrade.languages.source.model import Source
from mutagrade.text import decode

_TEMPLATES = Path(__file__).parent / "templates"
_TEXT_FILES = (".txt", ".rst", ".doctest")
_HEAD = '''"""The doctests of the solution. Each check has the examples of one docstring."""

import doctest

from checks_doctest import expect_examples

from mutagrade.checks import Code, check
'''
_CHECK = """

@check("{part}"{hidden})
def test_{function}(student: Code) -> None:
    {title}
    expect_examples(student, "{module}", {text}{options})
"""


def find_examples(sources: Sequence[Source], files: Mapping[str, bytes]) -> Iterator[Examples]:
    """Those of each docstring, and of each text file that imports one of the sources."""
    for source in sources:
        try:
            module = ast.parse(source.text) if ">>>" in source.text else ast.Module([], [])
        except SyntaxError as error:
            raise UsageError(f"{source.path}, line {error.lineno}: {error.msg}") from None
        for name, text in _docstrings(module, ""):
            if (code := _code(text, source, f"{source.path}, {name or 'at the top'}")).text:
                yield Examples(source=source, name=name or source.stem, text=text, code=code, is_inside=True)
    for path in (path for path in files if path.endswith(_TEXT_FILES) and b">>>" in files[path]):
        imported = re.findall(r">>> (?:from|import) (?:\w+\.)*(\w+)", text := decode(files[path]))
        for source in [source for source in sources if source.stem in imported][:1]:
            yield Examples(
                source=source, name=path, text=text, code=_code(text, source, path), is_inside=False
            )


def _docstrings(node: ast.AST, name: str) -> Iterator[tuple[str, str]]:
    """As doctest finds them: it cannot see a function that lies inside another."""
    functions = (ast.FunctionDef, ast.AsyncFunctionDef)
    if isinstance(node, (ast.Module, ast.ClassDef, *functions)):
        yield name, ast.get_docstring(node) or ""
    for child in () if isinstance(node, functions) else ast.iter_child_nodes(node):
        is_named = isinstance(child, (ast.ClassDef, *functions))
        inner = f"{name}.{getattr(child, 'name', '')}".lstrip(".") if is_named else name
        if isinstance(child, ast.stmt):
            yield from _docstrings(child, inner)


def _code(text: str, source: Source, where: str) -> Source:
    try:
        examples = doctest.DocTestParser().get_examples(text, where)
    except ValueError as error:
        raise UsageError(f"doctest cannot read the examples: {error}") from None
    code = "".join(example.source for example in examples if not example.options.get(doctest.SKIP))
    return Source(path=f"{source.path}>>>", name=">>>", text=code)


def check_files(parts: Mapping[str, Sequence[Examples]], files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files of the assignment's folder that mark these examples, which are given by part."""
    checks, names = [_HEAD], set()
    for part, own in parts.items():
        for examples in own:
            function = re.sub(r"\W", "_", examples.name)
            while function in names:
                function = f"{part.replace('-', '_')}_{function}"
            names.add(function)
            flags = re.findall(r"\b[A-Z_]+\b", "".join(re.findall(r"optionflags.*", examples.source.text)))
            options = " | ".join(f"doctest.{flag}" for flag in flags if flag in doctest.OPTIONFLAGS_BY_NAME)
            checks.append(
                _CHECK.format(
                    part=part,
                    hidden=", hidden=True" if examples.is_hidden else "",
                    function=function,
                    title=_literal(f"The examples of {examples.name}"),
                    module=_module(examples.source, files) if examples.is_inside else "",
                    text=_literal(f"\n{examples.text}\n"),
                    options=options and f", {options}",
                )
            )
    return {
        "checks.py": "".join(checks).encode(),
        "checks_doctest.py": (_TEMPLATES / "checks_doctest.py").read_bytes(),
        "adapter/python/adapter.py": (_TEMPLATES / "adapter.py").read_bytes(),
    }


def _module(source: Source, files: Mapping[str, bytes]) -> str:
    """Its dotted name, from the outermost package that holds it."""
    *folders, name = source.path.removesuffix(".py").split("/")
    while folders and f"{'/'.join(folders)}/__init__.py" in files:
        name = f"{folders.pop()}.{name}"
    return name.removesuffix(".__init__")


def _literal(text: str) -> str:
    """As it was written where that can be done, so that an instructor can edit it."""
    is_plain = '"""' not in text and text.replace("\n", "").isprintable() and not text.endswith(("\\", '"'))
    raw = "r" if "\\" in text else ""
    return f'{raw}"""{text}"""' if is_plain else repr(text)
