"""Judges a doctest's examples by doctest's own rules, outside the student's process."""

import doctest
import textwrap

from mutagrade.checks import Code


def expect_examples(student: Code, module: str, text: str, options: int = 0) -> None:
    """Fail at the first example in `text` that does not print what it shows."""
    student.call("begin_examples", module)
    typed = ""
    for example in doctest.DocTestParser().get_examples(text):
        flags = options
        for flag, is_on in example.options.items():
            flags = flags | flag if is_on else flags & ~flag
        if flags & doctest.SKIP:
            continue
        typed += ">>> " + example.source.rstrip("\n").replace("\n", "\n... ") + "\n"
        printed, raised = map(str, student.call("run_example", example.source))
        printed += "\n" if printed and not printed.endswith("\n") else ""
        if not is_right(example, printed, raised, flags):
            expected, got = (shown(each) for each in (example.exc_msg or example.want, printed + raised))
            raise AssertionError(f"{typed[-1000:]}Expected:\n{expected}\nGot:\n{got}")


def is_right(example: doctest.Example, printed: str, raised: str, flags: int) -> bool:
    agree = doctest.OutputChecker().check_output
    if not raised:
        return example.exc_msg is None and agree(example.want, printed, flags)
    if example.exc_msg is None:
        return False
    if flags & doctest.IGNORE_EXCEPTION_DETAIL:
        wanted, got = (
            each.partition(":")[0].strip().rpartition(".")[2] for each in (example.exc_msg, raised)
        )
        return wanted == got
    return agree(example.exc_msg, raised, flags)


def shown(text: str) -> str:
    return textwrap.indent(text[:400].rstrip("\n") or "nothing", "    ")
