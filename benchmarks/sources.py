"""The text of generated boards and tests. Each holds its author's id, so no two compile alike."""

from collections.abc import Sequence

from benchmarks.probes import Probe

_BOARDS = {
    "python": """\
class BackgammonBoard:
    AUTHOR = "@author"

    def __init__(self):
        self.men = [0] * 24
        self.black = [False] * 24
        self.bar = {True: 0, False: 0}

    def get_point_count(self, point):
        return self.men[point] if 0 <= point < 24 else 0

    def get_point_black(self, point):
        return 0 <= point < 24 and self.black[point]

    def set_point(self, point, count, black):
        if 0 <= point < 24:
            self.men[point], self.black[point] = count, black

    def get_bar_black_count(self):
        return self.bar[True]

    def get_bar_white_count(self):
        return self.bar[False]

    def move(self, start, end):
        if not (0 <= start < 24 and 0 <= end < 24) or self.men[start] < 1:
            return
        steps = start - end if self.black[start] else end - start
        if steps < 1 or steps > 6:
            return
        if self.men[end] > 0 and self.black[end] != self.black[start]:
            if self.men[end] > 1:
                return
            self.bar[self.black[end]] += 1
            self.men[end] = 0
        self.men[start] -= 1
        self.men[end] += 1
        self.black[end] = self.black[start]
""",
    "java": """\
public class BackgammonBoard {
    static final String AUTHOR = "@author";
    private final int[] men = new int[24];
    private final boolean[] black = new boolean[24];
    private final int[] bar = new int[2];

    private static boolean exists(int point) { return point >= 0 && point < 24; }

    public int getPointCount(int point) { return exists(point) ? men[point] : 0; }

    public boolean getPointBlack(int point) { return exists(point) && black[point]; }

    public int getBarBlackCount() { return bar[1]; }

    public int getBarWhiteCount() { return bar[0]; }

    public void setPoint(int point, int count, boolean isBlack) {
        if (!exists(point)) return;
        men[point] = count;
        black[point] = isBlack;
    }

    public void move(int start, int end) {
        if (!exists(start) || !exists(end) || men[start] < 1) return;
        int steps = black[start] ? start - end : end - start;
        if (steps < 1 || steps > 6) return;
        if (men[end] > 0 && black[end] != black[start]) {
            if (men[end] > 1) return;
            bar[black[end] ? 1 : 0] += 1;
            men[end] = 0;
        }
        men[start] -= 1;
        men[end] += 1;
        black[end] = black[start];
    }
}
""",
}

# Each edit fits the board in both languages.
FAULTS = (
    ("steps > 6", "steps > 7"),
    ("steps > 6", "steps > 5"),
    ("men[start] < 1", "men[start] < 0"),
    ("men[end] > 1", "men[end] > 2"),
    ("men[end] = 0", "men[end] = 1"),
)

_PYTHON_OUTCOME = """\
from backgammon_board import BackgammonBoard

AUTHOR = "@author"


def outcome(black, start, end, men, foes):
    board = BackgammonBoard()
    board.set_point(start, men, black)
    board.set_point(end, foes, not black)
    board.move(start, end)
    there = board.get_point_count(end) if 0 <= end < 24 else 0
    holds = there > 0 and board.get_point_black(end) == black
    bar = board.get_bar_white_count() if black else board.get_bar_black_count()
    return f"{board.get_point_count(start)} {there} {int(holds)} {bar}"
"""

_JAVA_OUTCOME = """\
    static final String AUTHOR = "@author";

    static String outcome(boolean black, int start, int end, int men, int foes) {
        BackgammonBoard board = new BackgammonBoard();
        board.setPoint(start, men, black);
        board.setPoint(end, foes, !black);
        board.move(start, end);
        int there = end >= 0 && end < 24 ? board.getPointCount(end) : 0;
        int holds = there > 0 && board.getPointBlack(end) == black ? 1 : 0;
        int bar = black ? board.getBarWhiteCount() : board.getBarBlackCount();
        return board.getPointCount(start) + " " + there + " " + holds + " " + bar;
    }
"""

# It gives up by itself, so it is harmless even where nothing stops it.
PYTHON_HANG = """
if not correct:
    import time

    deadline = time.process_time() + 4
    while time.process_time() < deadline:
        pass
"""


def board(language: str, author: str) -> str:
    return _BOARDS[language].replace("@author", author)


def tests(language: str, author: str, probes: Sequence[Probe], *, suite: bool) -> str:
    write = {"python": (_python_tester, _pytest_suite), "java": (_java_tester, _junit_suite)}[language][suite]
    return write(probes).replace("@author", author)


def _python_tester(probes: Sequence[Probe]) -> str:
    lines = "".join(f'correct &= outcome({p.arguments("python")}) == "{p.expected}"\n' for p in probes)
    return f'{_PYTHON_OUTCOME}\n\ncorrect = True\n{lines}print("CORRECT" if correct else "BUG")\n'


def _pytest_suite(probes: Sequence[Probe]) -> str:
    return _PYTHON_OUTCOME + "".join(
        f'\n\ndef test_{p.rule}_{number}():\n    assert outcome({p.arguments("python")}) == "{p.expected}"\n'
        for number, p in enumerate(probes)
    )


def _java_tester(probes: Sequence[Probe]) -> str:
    lines = "".join(
        f'        correct &= outcome({p.arguments("java")}).equals("{p.expected}");\n' for p in probes
    )
    return (
        f"public class BackgammonTest {{\n{_JAVA_OUTCOME}\n"
        f"    public static void main(String[] args) {{\n        boolean correct = true;\n{lines}"
        '        System.out.println(correct ? "CORRECT" : "BUG");\n    }\n}\n'
    )


def _junit_suite(probes: Sequence[Probe]) -> str:
    methods = "".join(
        f"\n    @Test\n    void {p.rule}_{number}() {{\n"
        f'        assertEquals("{p.expected}", outcome({p.arguments("java")}));\n    }}\n'
        for number, p in enumerate(probes)
    )
    return (
        "import static org.junit.jupiter.api.Assertions.assertEquals;\n\n"
        f"import org.junit.jupiter.api.Test;\n\nclass MoveTest {{\n{_JAVA_OUTCOME}{methods}}}\n"
    )
