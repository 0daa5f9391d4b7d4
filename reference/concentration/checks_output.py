"""The five messages, and how a program's output is held against one of them."""

import re
from dataclasses import dataclass

from mutagrade.checks import Code, Output, expect

UNREADABLE = "The program has run into an error"
BAD_BOARD = "The board data is incorrect"
INCOMPLETE = "Error in game data"
WRONG_PLAY = "The game data is incorrect"
CORRECT = "The game data is correct"
MESSAGES = (UNREADABLE, BAD_BOARD, INCOMPLETE, WRONG_PLAY, CORRECT)


@dataclass(frozen=True)
class Case:
    """One run. With no `text` the file does not exist, and with no `path` there is no argument."""

    about: str
    text: str | None
    path: str | None = "game.json"

    def run(self, student: Code) -> Output:
        if self.path is None:
            return student.program()
        return student.program(self.path, files={} if self.text is None else {self.path: self.text})


def messages_in(printed: str) -> list[str]:
    return [message for message in MESSAGES if re.search(rf"{message}(?![A-Za-z])", printed)]


def excerpt(printed: str) -> str:
    printed = printed.strip()
    return printed if len(printed) <= 200 else f"{printed[:100]} [...] {printed[-100:]}"


def require(student: Code, case: Case, message: str, preface: str = "") -> None:
    """Fail unless this message is printed and no other is. Further output is another check's business."""
    output = case.run(student)
    if messages_in(output.stdout) != [message]:
        expect(excerpt(output.stdout), message, preface + _diagnosis(output, message))


def _diagnosis(output: Output, message: str) -> str:
    found = messages_in(output.stdout)
    if len(found) > 1:
        return f"Your program printed {len(found)} different messages. It must stop at the first."
    if found:
        return "Your program printed the wrong message."
    if output.error:
        return f"Your program stopped before it printed a message: {output.error}"
    if message in output.stderr:
        return "Your message went to standard error. Print it to standard output."
    if output.stdout.strip():
        return "Your program printed none of the five messages. Spelling and capitals count."
    return "Your program printed nothing."
