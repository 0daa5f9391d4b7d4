"""Play Mastermind on your own code: run `python window.py`. This file is not marked."""

import sys
import traceback
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any

from advice import advise

try:
    import tkinter as tk
    from tkinter import ttk
except ImportError:
    if __name__ == "__main__":
        sys.exit("The window needs tkinter. On Debian or Ubuntu, install python3-tk.")

PEGS, ROWS = 4, 10
WIDTH, STEP, TOP = 400, 40, 82
SHELF = TOP + STEP * ROWS - 12
PAINTS = {"B": "#212121", "W": "#fafafa", "R": "#c62828", "G": "#2e7d32", "A": "#4dd0e1", "Y": "#fdd835"}
PAPER, WOOD, LIT, HOLE, INK = "#f6f1e7", "#d9c7a5", "#efe3c8", "#b09c76", "#3b3225"
FOOLISH, ALARM = "#ff6d00", "#b3261e"
HELP = "Click or type four colours, then press Enter."


class Trouble(Exception):
    """Something that went wrong in your code, in words for the window."""


def call(name: str, *arguments: object) -> Any:
    """Call one of your functions."""
    try:
        return getattr(import_module("mastermind"), name)(*arguments)
    except NotImplementedError:
        raise Trouble(f"{name} is not written yet.") from None
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        ours = [frame for frame in frames if Path(frame.filename).parent == Path(__file__).parent]
        place = f" ({Path(ours[-1].filename).name}, line {ours[-1].lineno})" if ours else ""
        raise Trouble(f"{name} raised {type(error).__name__}: {error!s:.120}{place}") from None


def row_from(name: str, *arguments: object) -> str:
    row = call(name, *arguments)
    if not (isinstance(row, str) and len(row) == PEGS and set(row) <= PAINTS.keys()):
        raise Trouble(f"{name} returned {row!r:.60}, which is not four letters from BWRGAY.")
    return row


def score_of(row: str, secret: str) -> tuple[int, int]:
    match score := call("get_score", row, secret):
        case (int(black), int(white)) if 0 <= black <= black + white <= PEGS:
            return black, white
    raise Trouble(f"get_score returned {score!r:.60}, which is not a pair with at most four pins in all.")


class Window:
    """The board, its buttons and the game in progress."""

    def __init__(self, root: "tk.Tk") -> None:
        self.root = root
        self.secret = self.draft = ""
        self.history: list[tuple[str, tuple[int, int]]] = []
        self.thinking = False
        root.configure(background=PAPER)
        root.resizable(width=False, height=False)
        self.board = tk.Canvas(root, width=WIDTH, height=SHELF + 54, highlightthickness=0)
        self.board.configure(background=WOOD)
        self.board.pack()
        self.board.bind("<Button-1>", lambda event: self.click(event.x, event.y))
        self.message = tk.Label(root, width=1, height=3, wraplength=WIDTH - 24, background=PAPER)
        self.message.pack(fill="x")
        buttons = tk.Frame(root, background=PAPER)
        buttons.pack(pady=(0, 10))
        for label, key, action in (
            ("Undo", "<BackSpace>", self.undo),
            ("Guess", "<Return>", self.play),
            ("Solver (S)", "s", self.ask_solver),
            ("New (N)", "n", self.new_game),
        ):
            button = ttk.Button(buttons, text=label, width=9, command=partial(self.act, action))
            button.configure(takefocus=False)
            button.pack(side="left", padx=3)
            self.bind(key, action)
        for letter in PAINTS:
            self.bind(letter, partial(self.place, letter))
        self.act(self.new_game)

    def bind(self, key: str, action: Callable[[], str]) -> None:
        for each in (key.lower(), key.upper()) if len(key) == 1 else (key,):
            self.root.bind(each, lambda event: self.act(action))

    def act(self, action: Callable[[], str]) -> None:
        """Do something, and show what it says or what went wrong."""
        if self.thinking:
            return
        try:
            said = action()
            self.message.configure(text=self.outcome() or said, foreground=INK)
        except Trouble as trouble:
            print(trouble, file=sys.stderr)
            self.message.configure(text=str(trouble), foreground=ALARM)
        self.root.title(f"Mastermind: {self.outcome() or f'guess {len(self.history) + 1} of {ROWS}'}")
        self.draw()

    def outcome(self) -> str:
        if self.history and self.history[-1][1][0] == PEGS:
            return f"Found in {len(self.history)}!"
        return "No rows are left." if len(self.history) == ROWS else ""

    def new_game(self) -> str:
        self.secret, self.draft, self.history = "", "", []
        self.secret = row_from("create")
        return HELP

    def click(self, x: int, y: int) -> None:
        for index, letter in enumerate(PAINTS):
            if abs(x - (80 + 48 * index)) < 24 and y > SHELF:
                self.act(partial(self.place, letter))

    def place(self, letter: str) -> str:
        self.draft = "" if self.outcome() else (self.draft + letter)[:PEGS]
        return HELP

    def undo(self) -> str:
        self.draft = self.draft[:-1]
        return HELP

    def play(self) -> str:
        if len(self.draft) < PEGS:
            return "A guess needs four pegs."
        self.secret = self.secret or row_from("create")
        black, white = score_of(self.draft, self.secret)
        is_foolish = any(advise(self.history, self.draft))
        self.history.append((self.draft, (black, white)))
        self.draft = ""
        advice = " A ringed peg is foolish: an earlier score speaks against it." if is_foolish else ""
        return f"{black} black and {white} white.{advice}"

    def ask_solver(self) -> str:
        """A solver may think for a long time, so it does that beside the window."""
        answers: SimpleQueue[str | Trouble] = SimpleQueue()

        def think() -> None:
            try:
                answers.put(row_from("guess", list(self.history)))
            except Trouble as trouble:
                answers.put(trouble)

        def take() -> str:
            if isinstance(answer := answers.get(), Trouble):
                raise answer
            self.draft = answer
            return self.play()

        def wait() -> None:
            self.thinking = answers.empty()
            if self.thinking:
                self.root.after(30, wait)
            else:
                self.act(take)

        if not self.outcome():
            self.thinking = True
            Thread(target=think, daemon=True).start()
            self.root.after(30, wait)
        return "Your solver is thinking..."

    def draw(self) -> None:
        self.board.delete("all")
        self.board.create_rectangle(0, 0, WIDTH, 54, fill=INK, width=0)
        self.text(56, 27, "Secret", PAPER)
        for place in range(PEGS):
            self.peg(128 + 48 * place, 27, self.secret[place] if self.outcome() else "?")
        for turn in range(ROWS):
            self.draw_row(turn, TOP + STEP * turn)
        self.board.create_rectangle(0, SHELF, WIDTH, SHELF + 54, fill=HOLE, width=0)
        for index, letter in enumerate(PAINTS):
            self.peg(80 + 48 * index, SHELF + 27, letter)

    def draw_row(self, turn: int, y: int) -> None:
        row, pins, foolish = "", "", [False] * PEGS
        if turn < len(self.history):
            row, (black, white) = self.history[turn]
            pins, foolish = "B" * black + "W" * white, advise(self.history[:turn], row)
        elif turn == len(self.history) and not self.outcome():
            row = self.draft
            self.board.create_rectangle(0, y - STEP // 2, WIDTH, y + STEP // 2, fill=LIT, width=0)
        self.text(56, y, str(turn + 1), INK)
        for place in range(PEGS):
            x = 128 + 48 * place
            if foolish[place]:
                self.disc(x, y, 19, FOOLISH)
                self.disc(x, y, 16, WOOD)
            if place < len(row):
                self.peg(x, y, row[place])
            else:
                self.disc(x, y, 6, HOLE)
            x, pin_y = 330 + 16 * (place % 2), y - 8 + 16 * (place // 2)
            if place < len(pins):
                self.disc(x, pin_y, 6, PAINTS[pins[place]], INK)
            else:
                self.disc(x, pin_y, 3, HOLE)

    def peg(self, x: int, y: int, letter: str) -> None:
        self.disc(x, y, 14, PAINTS.get(letter, HOLE), HOLE if y < 54 else INK)
        self.text(x, y, letter, PAPER if letter in "BRG" else INK)

    def disc(self, x: int, y: int, radius: int, paint: str, edge: str = "") -> None:
        self.board.create_oval(x - radius, y - radius, x + radius, y + radius, fill=paint, outline=edge)

    def text(self, x: int, y: int, words: str, paint: str) -> None:
        self.board.create_text(x, y, text=words, fill=paint, font=("Helvetica", -14, "bold"))


def main() -> None:
    try:
        root = tk.Tk()
    except tk.TclError:
        sys.exit("The window needs a display, and there is none here.")
    Window(root)
    root.mainloop()


if __name__ == "__main__":
    main()
