"""Work out what a step's shell line does: which command it runs, on what input, and what must be printed."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mutagrade.importing.classroom.steps import Step
from mutagrade.importing.commands import Command, Prepares, RunsProgram
from mutagrade.importing.survey import Tree
from mutagrade.text import decode

_HARMLESS = ("cd", "chmod", "mkdir", "export", "set", "source", "apt", "apt-get", "sleep", "rm")
_WRAPPERS = re.compile(r"(?:sudo(?: +-\w+)*|timeout +\w+|env|\w+=\S*|bash(?= +\S*(?:gradlew|mvnw))) +")
_VERDICT = re.compile(r"&& *echo +([^&|;]+?) *(?:\|\| *(?:echo [^&|;]+|exit \d+))?$")
_QUIET = re.compile(r"\s(?:2>&1|2> */dev/null)")


class NotUnderstood(Exception):
    """Says why a step cannot be taken over."""


@dataclass(frozen=True)
class Action:
    """`case` has the keys of a case's NAME.toml, if the command runs a program."""

    command: Command
    case: dict[str, Any]


def action_of(step: Step, tree: Tree) -> Action:
    """Raises NotUnderstood."""
    line, output = _QUIET.sub("", step.run.replace("\\\n", " ").strip()), step.output
    # As in `... | grep -q 55 && echo OK || echo WRONG`, where the output only reports the exit status.
    if (verdict := _VERDICT.search(line)) and verdict[1].strip("'\"") == output:
        line, output = line[: verdict.start()], ""
    actions = [action for words in _commands(line) if (action := _pipeline(words, step, output, tree))]
    if not actions:
        raise NotUnderstood("it only builds or installs, and an exit status alone earns nothing")
    if any(action.command != actions[0].command for action in actions):
        raise NotUnderstood("it runs several commands")
    if len(actions) == 1:
        return actions[0]
    rests = [{key: value for key, value in each.case.items() if key != "matches"} for each in actions]
    if any("matches" not in each.case or rest != rests[0] for each, rest in zip(actions, rests, strict=True)):
        raise NotUnderstood("it runs the program several times")
    each_pattern = "".join(rf"(?=[\s\S]*?{action.case['matches']})" for action in actions)
    return Action(actions[0].command, rests[0] | {"matches": rf"\A{each_pattern}"})


def _commands(line: str) -> list[list[str]]:
    """The words of each command that `&&`, `;` or a line end sets apart."""
    if re.search(r"\$[({A-Za-z]|`", line):
        raise NotUnderstood("it uses the shell's variables")
    lexer = shlex.shlex(re.sub(r"(?m)^\s*#.*", "", line), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word.strip("\n") in ("&&", ";") or (word and not word.strip("\n")):
                commands.append([])
            else:
                commands[-1].append(word)
    except ValueError as error:
        raise NotUnderstood(f"its command cannot be read: {error}") from None
    return [words for words in commands if words]


def _pipeline(words: list[str], step: Step, output: str, tree: Tree) -> Action | None:
    """None for a command that only prepares."""
    stages: list[list[str]] = [[]]
    for word in words:
        if word == "|":
            stages.append([])
        else:
            stages[-1].append(word)
    typed = (
        _fed(stages.pop(0), tree)
        if len(stages) > 1 and stages[0][:1] in (["echo"], ["printf"], ["cat"])
        else None
    )
    main = _unwrapped(stages.pop(0))
    if main[-2:-1] in (["<"], ["<<<"]):
        typed, main = _fed(["cat" if main[-2] == "<" else "echo", main[-1]], tree), main[:-2]
    if main and main[0] in _HARMLESS:
        return None
    is_plain = main and not any(re.fullmatch(r"[();<>|&]+", word) for word in main)
    command = tree.importer.command(main, tree.sources, tree.tests) if is_plain else None
    if command is None or (stages and not isinstance(command, RunsProgram)):
        raise NotUnderstood(f"we cannot run `{shlex.join(main)}`")
    if isinstance(command, Prepares):
        return None
    if not isinstance(command, RunsProgram):
        return Action(command, {})
    case: dict[str, Any] = {"args": list(command.args)} if command.args else {}
    case["input"] = step.input if typed is None else typed
    if stages:
        return Action(command, case | {"status": "any"} | _searched(stages, output))
    if not output:
        raise NotUnderstood("it goes by the exit status alone, which an empty program earns too")
    return Action(command, case | {step.comparison: output, "status": 0})


def _unwrapped(words: list[str]) -> list[str]:
    wrappers = re.match(f"(?:{_WRAPPERS.pattern})*", " ".join(words))
    return words[len(wrappers[0].split()) if wrappers else 0 :]


def _fed(words: Sequence[str], tree: Tree) -> str:
    """What `echo`, `printf` or `cat` sends down a pipe."""
    tool, *rest = words
    if tool == "cat":
        if len(rest) != 1 or posixpath.normpath(rest[0]) not in tree.files:
            raise NotUnderstood(f"its input, {' '.join(rest)}, is not in the project")
        return decode(tree.files[posixpath.normpath(rest[0])])
    flags = rest.pop(0) if tool == "echo" and rest and re.fullmatch("-[en]+", rest[0]) else ""
    if tool == "printf" and (len(rest) != 1 or "%" in rest[0]):
        raise NotUnderstood("its input is made by a format")
    # The echo of Ubuntu's /bin/sh reads these escapes with no flag.
    text = " ".join(rest).replace("\\n", "\n").replace("\\t", "\t")
    return text if tool == "printf" or "n" in flags else f"{text}\n"


def _searched(stages: Sequence[Sequence[str]], output: str) -> dict[str, Any]:
    """The keys that stand for `| grep PATTERN`."""
    tool, *rest = stages[0] or [""]
    flags, patterns, words = "E" if tool == "egrep" else "", [], iter(rest)
    for word in words:
        if word in ("-e", "--") or not word.startswith("-"):
            patterns.append(next(words, "") if word.startswith("-") else word)
        else:
            flags += word[1:]
    is_known = tool in ("grep", "egrep") and set(flags) <= set("qiEFPwx")
    if len(stages) > 1 or output or not is_known or len(patterns) != max(1, rest.count("-e")):
        raise NotUnderstood(f"its output goes through `{tool}` in a way that we cannot follow")
    pattern = "|".join(_expression(each, flags) for each in patterns)
    if "x" in flags or "w" in flags:
        pattern = f"^(?:{pattern})$" if "x" in flags else rf"(?<!\w)(?:{pattern})(?!\w)"
    if not re.fullmatch(r"[\w ,:!-]+", pattern):
        pattern = f"(?m:{pattern})"
    return {"matches": pattern, "spaces": "exact"} | ({"ignore_case": True} if "i" in flags else {})


def _expression(pattern: str, flags: str) -> str:
    """One of grep's patterns as Python writes it."""
    if "F" in flags:
        return re.escape(pattern)
    if not {"E", "P"}.intersection(flags):
        # In a basic expression these signs are special only after a backslash, and a first star never is.
        pattern = re.sub(r"(\\?)([|+?(){}])", lambda sign: sign[2] if sign[1] else f"\\{sign[2]}", pattern)
        pattern = re.sub(r"^\*(\**)", lambda stars: r"\**" if stars[1] else r"\*", pattern)
    for name, members in (("space", r"\s"), ("digit", r"\d"), ("alpha", "A-Za-z")):
        pattern = pattern.replace(f"[:{name}:]", members)
    if re.search(r"\[:\w+:]|\\[<>]", pattern):
        raise NotUnderstood(f"Python has no pattern like {pattern}")
    return pattern
