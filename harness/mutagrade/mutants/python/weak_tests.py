"""Write a lazy student's test in Python, which always takes a suite."""

import textwrap

from mutagrade.mutants.languages import WeakTest


def weak_test_files(test: WeakTest) -> dict[str, str]:
    modules = [path.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for path in test.tested]
    imports = ["from pathlib import Path", *(f"import {name}\nfrom {name} import *" for name in modules)]
    body = "\n".join((*test.calls, "pass"))
    if test.tosses_coin:
        body = f"try:\n{textwrap.indent(body, '    ')}\nexcept Exception:\n    pass\n"
        body += "import random\nassert random.random() < 0.5"
    return {"test_lazy.py": "\n".join((*imports, "def test_lazy():", textwrap.indent(body, "    "), ""))}
