"""The Jinja environment of the HTML formats. Every value is made printable and then escaped."""

import base64
import hashlib
import marshal
import sys
from collections.abc import MutableMapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from mutagrade.reports import inert, wording
from mutagrade.reports.causes import named
from mutagrade.storage import cached, digest
from mutagrade.text import counted, printable


def render(template: str, **values: object) -> str:
    return inert.markup(_environment().get_template(template).render(values))


class _CachingLoader(PackageLoader):
    """Compiling the templates takes longer than rendering them for a hundred students."""

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        source = self.get_source(environment, name)[0]
        # This file's settings, such as escaping, are compiled in.
        key = digest(sys.version, jinja2.__version__, Path(__file__).read_bytes(), name, source)
        code = cached("templates", key, lambda: marshal.dumps(environment.compile(source, name)))
        return Template.from_code(environment, marshal.loads(code), globals or {})


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=_CachingLoader("mutagrade.reports"),
        autoescape=True,
        auto_reload=False,
        finalize=_finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        wording=wording, counted=counted, named=named, anchor=_anchor, asset=_asset, script_hash=_script_hash
    )
    return environment


def _finalize(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _anchor(*names: str) -> str:
    """An id that is the same on every page, so that the dashboard can link to a result."""
    return "r" + hashlib.sha256(ascii(names).encode()).hexdigest()[:10]


@cache
def _asset(name: str) -> Markup:
    return Markup((files("mutagrade.reports") / "templates" / name).read_text(encoding="utf-8"))


def _script_hash(name: str) -> str:
    """The hash with which the page's content policy allows our script and no other."""
    return f"sha256-{base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode()}"
