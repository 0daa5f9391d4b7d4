"""The written answers, and the ways in which a copier might disguise one."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Answer:
    suffix: str
    names: str
    text: str

    @property
    def is_java(self) -> bool:
        return self.suffix == ".java"

    @property
    def source(self) -> str:
        return self.text + ("}\n" if self.is_java else "")


def answers(language: str) -> list[Answer]:
    data = tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text())
    return [Answer(data["suffix"], **answer) for answer in data["answer"]]


def _commented(answer: Answer) -> str:
    """Comments, other indentation and spacing, and in Java braces on lines of their own."""
    comment = "// The next step." if answer.is_java else "# The next step."
    text = re.sub(r"(?m)^( +)(?=if |for |return )", rf"\1{comment}\n\1", answer.text)
    text = text.replace(" {\n", "\n    {\n") if answer.is_java else text.replace('"', "'")
    return text.replace("    ", "\t").replace(", ", ",").replace(" = ", "=")


def _renamed(answer: Answer) -> str:
    names = {name: f"my{place}" for place, name in enumerate(answer.names.split())}
    return re.sub(r'(?<!f)"[^"\n]*"|\w+', lambda found: names.get(found[0], found[0]), answer.text)


def _reordered(answer: Answer) -> str:
    first, *methods = answer.text.rstrip().split("\n\n")
    return "\n\n".join([first, *reversed(methods)]) + "\n"


def _padded(answer: Answer) -> str:
    """A statement that does nothing, before every third one of a method's own."""
    lines = answer.text.split("\n")
    statements = [at for at, line in enumerate(lines) if re.match(r" {8}(?!else|elif|except)\w", line)]
    for at in statements[::3]:
        idle = f"int spare{at} = {at} * 2;" if answer.is_java else f"spare{at} = {at} * 2"
        lines[at] = f"        {idle}\n{lines[at]}"
    return "\n".join(lines)


def _reworded(answer: Answer) -> str:
    """Other messages, and the same sums, tests and results spelt differently."""
    text = re.sub(r'((?:Error|Exception)\(f?")', r"\1Sorry: ", answer.text)
    text = re.sub(r"(\w+)\+\+", r"\1 += 1", text)
    text = re.sub(r"(?m)^( +)(\S+) ([+-])= ([^?\n]*)$", r"\1\2 = \2 \3 \4", text)
    text = re.sub(r"(?<=if )(\w+) == (\w+)\b|(?<=if \()(\w+) == (\w+)\b", _swapped, text)
    result = (
        r"\1var outcome = \2\n\1return outcome;" if answer.is_java else r"\1outcome = \2\n\1return outcome"
    )
    return re.sub(r"(?m)^( +)return (.{12,})$", result, text)


def _swapped(found: re.Match[str]) -> str:
    return " == ".join(reversed(found[0].split(" == ")))


def _all(*steps: Callable[[Answer], str]) -> Callable[[Answer], Answer]:
    def disguise(answer: Answer) -> Answer:
        for step in steps:
            answer = replace(answer, text=step(answer))
        return answer

    return disguise


DISGUISES = {
    "comments and layout": _all(_commented),
    "renamed": _all(_renamed),
    "reordered": _all(_reordered),
    "those three": _all(_renamed, _reordered, _commented),
    "those three, and padded": _all(_padded, _renamed, _reordered, _commented),
    "those three, and reworded": _all(_reworded, _renamed, _reordered, _commented),
    "everything": _all(_reworded, _padded, _renamed, _reordered, _commented),
}


def half_copied(own: Answer, other: Answer) -> Answer:
    """The copier's own answer, with the other's ways to borrow and to give back in place of theirs."""
    wanted = re.compile(r"(?:def|void|int) (?:borrow|give_?[bB]ack)\(")
    kept = [block for block in own.text.rstrip().split("\n\n") if not wanted.search(block)]
    taken = [block for block in other.text.split("\n\n") if wanted.search(block)]
    return replace(own, names=f"{own.names} {other.names}", text="\n\n".join([*kept, *taken]) + "\n")
