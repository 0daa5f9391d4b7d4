"""Play the nested grid on your own code: run `python window.py`. This file is not marked."""

import sys
import traceback
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from color_template import ColorTemplate

try:
    import tkinter as tk
    from tkinter import ttk
except ImportError:
    if __name__ == "__main__":
        sys.exit("The window needs tkinter. On Debian or Ubuntu, install python3-tk.")

SIDE, MARGIN, LEVELS = 512, 16, 7
PALETTE = ColorTemplate.SERENITY_NOW
PAPER, EMPTY, INK, CURSOR, ALARM = "#f6f6f2", "#e2e2dc", "#22252b", "#ffe600", "#b3261e"
HELP = "Bring the target colour to the edge of the board. The yellow frame is the selected block."
NEW = "NestedGrid"
# Each button's label, its key, and the method that it calls with its arguments.
MOVES: tuple[tuple[str, str, str, tuple[bool, ...]], ...] = (
    ("Parent (Up)", "Up", "move_up", ()),
    ("Child (Down)", "Down", "move_down", ()),
    ("Sibling (Left)", "Left", "move_left", ()),
    ("Sibling (Right)", "Right", "move_right", ()),
    ("Smash (S)", "s", "smash", ()),
    ("Clockwise (C)", "c", "rotate", (True,)),
    ("Anticlockwise (A)", "a", "rotate", (False,)),
    ("Flip top, bottom (F)", "f", "swap", (True,)),
    ("Mirror left, right (M)", "m", "swap", (False,)),
    ("New game (N)", "n", NEW, ()),
)


def explained(name: str, error: BaseException) -> str:
    """What went wrong in your code, and where."""
    if isinstance(error, NotImplementedError):
        return f"{name} is not written yet."
    paths = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    here = Path(__file__)
    places = [
        f" ({path.name}, line {line})" for path, line in paths if path.parent == here.parent and path != here
    ]
    return f"{name} raised {type(error).__name__}: {error!s:.140}{places[-1] if places else ''}"


class Window:
    """The board, its buttons and the game in progress."""

    def __init__(self, root: "tk.Tk") -> None:
        self.root = root
        self.grid: Any = None
        root.configure(background=PAPER)
        root.resizable(width=False, height=False)
        self.message = tk.Label(root, width=1, height=2, wraplength=680, background=PAPER)
        self.message.pack(side="bottom", fill="x", pady=(0, 10))
        side = SIDE + 2 * MARGIN
        self.board = tk.Canvas(root, width=side, height=side, background=PAPER, highlightthickness=0)
        self.board.pack(side="left")
        panel = tk.Frame(root, background=PAPER)
        panel.pack(side="left", fill="y", padx=(0, MARGIN), pady=MARGIN)
        self.score = tk.Label(panel, font=("Helvetica", -26, "bold"), background=PAPER, foreground=INK)
        self.score.pack(pady=(0, 6))
        target = tk.Label(panel, text="Target colour", background=f"#{PALETTE[0]:06x}", foreground="black")
        target.pack(fill="x", ipady=8, pady=(0, 16))
        for label, key, name, arguments in MOVES:
            move = partial(self.act, name, arguments)
            button = ttk.Button(panel, text=label, width=20, command=move, takefocus=False)
            button.pack(fill="x", pady=(16 if name in ("smash", NEW) else 3, 3))
            for each in (key, key.upper()) if len(key) == 1 else (key,):
                root.bind(f"<{each}>", move)
        self.act(NEW, ())

    def act(self, name: str, arguments: tuple[bool, ...], _event: object = None) -> None:
        """Make a move, and show the board or what went wrong."""
        try:
            if name == NEW or self.grid is None:
                name, self.grid = NEW, None
                self.grid = import_module("nested_grid").NestedGrid(LEVELS, list(PALETTE))
            else:
                getattr(self.grid, name)(*arguments)
            name = "rectangles_to_draw"
            trouble = self.draw(self.grid.rectangles_to_draw())
        except (Exception, SystemExit) as error:
            trouble = explained(name, error)
            if self.grid is None or name == "rectangles_to_draw":
                self.draw([])
        if trouble:
            print(trouble, file=sys.stderr)
        self.message.configure(text=trouble or HELP, foreground=ALARM if trouble else INK)

    def draw(self, rectangles: Any) -> str:
        """Draw the blocks, and say what is amiss with them."""
        self.board.delete("all")
        self.square(0, 0, SIDE, fill=EMPTY)
        leaves = [block for block in rectangles or () if block.visible]
        chosen = [block for block in rectangles or () if block.selected]
        for leaf in leaves:
            self.square(leaf.x, leaf.y, leaf.size, fill=f"#{leaf.color:06x}")
        for block in chosen:
            # The frame lies outside the block, so that the smallest one still shows its colour.
            around = block.x - 3, block.y - 3, block.size + 6
            self.square(*around, width=7)
            self.square(*around, width=3, edge=CURSOR)
        score = sum(leaf.border_size for leaf in leaves if leaf.color == PALETTE[0])
        self.score.configure(text=f"Score {score}")
        self.root.title(f"Nested grid: score {score}")
        if not leaves:
            return "There is nothing to draw yet: rectangles_to_draw returned no visible rectangle."
        return "" if len(chosen) == 1 else f"One block should be selected, but {len(chosen)} are."

    def square(self, x: int, y: int, size: int, *, fill: str = "", edge: str = INK, width: int = 1) -> None:
        left, top = MARGIN + x, MARGIN + y
        self.board.create_rectangle(left, top, left + size, top + size, fill=fill, outline=edge, width=width)


def main() -> None:
    try:
        root = tk.Tk()
    except tk.TclError:
        sys.exit("The window needs a display, and there is none here.")
    Window(root)
    root.mainloop()


if __name__ == "__main__":
    main()
