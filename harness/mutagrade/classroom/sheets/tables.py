"""Read sheets as spreadsheets save them, and write sheets that spreadsheets cannot take for formulas."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mutagrade.classroom.sheets.times import DayOrder, day_order, read_time
from mutagrade.errors import UsageError
from mutagrade.text import decode, printable

# A column's key, to the headings that stand for it, the best first.
Headings = Mapping[str, Sequence[str]]
Cell = str | float | None

_ROWS_ABOVE_HEADER = 30
# Put after the last line. It ends up inside a cell if a stray quotation mark has swallowed the rows below it.
_END = "\uffff"
_INVISIBLE = re.compile("[\0\u200b\u200e\u200f\u2060\ufeff]")
_NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)")
_FORMULA = re.compile(r'(?:^|;[ "]*)(?=[=+\-@])')
_FORMULA_START = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Row:
    """One row below the header. `number` is the one that a spreadsheet shows."""

    sheet: "Sheet"
    number: int
    cells: Sequence[str]

    def __getitem__(self, key: str) -> str:
        return self.at(self.sheet.columns.get(key))

    def at(self, index: int | None) -> str:
        text = _trim(self.cells[index]) if index is not None and index < len(self.cells) else ""
        if wrapped := re.fullmatch(r'="(.*)"', text):
            return wrapped[1]
        return text[1:] if text.startswith("'") and text[1:].startswith(_FORMULA_START) else text

    @property
    def place(self) -> str:
        return f"{self.sheet.path}: row {self.number}"

    def fault(self, message: str) -> UsageError:
        return UsageError(f"{self.place}: {message}")

    def time(self, key: str, zone: datetime.tzinfo | None) -> datetime.datetime:
        """The cell as a time, whose day and month are in the order of its column. Raises ValueError."""
        return read_time(self[key], zone, self.sheet.day_order(key))

    def amount(self, key: str, most: float) -> float | None:
        """The cell as a number from 0 to `most`, or None if it is empty."""
        text = self[key].replace("\u2212", "-")
        if not text:
            return None
        if not _NUMBER.fullmatch(text):
            raise self.fault(f"{key}: {text!r} is not a plain number, such as 7 or 7.5")
        thousands = "." if self.sheet.separator == ";" else ","
        if re.fullmatch(rf"[1-9][0-9]{{0,2}}[{thousands}][0-9]{{3}}", text):
            raise self.fault(f"{key}: {text} could be a decimal or thousands. Give at most two decimals.")
        value = float(text.replace(",", "."))
        if not 0 <= value <= most:
            raise self.fault(f"{key}: {text} is not between 0 and {most:g}")
        return value


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table with its header found. `grid` has every cell as it was saved, and `top` indexes the header."""

    path: Path
    grid: Sequence[Sequence[str]]
    separator: str
    top: int
    columns: Mapping[str, int]

    @cached_property
    def header(self) -> list[str]:
        return [_trim(cell) for cell in self.grid[self.top]]

    @cached_property
    def _squashed(self) -> list[str]:
        return [squash(cell) for cell in self.header]

    @cached_property
    def _day_orders(self) -> dict[str, DayOrder | None]:
        return {}

    def day_order(self, key: str) -> DayOrder | None:
        if key not in self._day_orders:
            self._day_orders[key] = day_order(row[key] for row in self.rows())
        return self._day_orders[key]

    def where(self, names: Container[str]) -> list[int]:
        """The columns whose squashed headings are among `names`."""
        return [index for index, heading in enumerate(self._squashed) if heading in names]

    def rows(self) -> Iterator[Row]:
        header = self.header
        for number, cells in enumerate(self.grid[self.top + 1 :], self.top + 2):
            row = Row(self, number, cells)
            if any(_END in cell for cell in cells):
                raise row.fault("a quotation mark is never closed")
            if _filled(cells[len(header) :]):
                raise row.fault(f"has more cells than the header. Put quotes round any {self.separator!r}.")
            if _filled(cells) and [_trim(cell) for cell in cells] != header:
                yield row

    def require(self, headings: Headings, *keys: str) -> None:
        """Stop unless the sheet has one of these columns."""
        if not any(key in self.columns for key in keys):
            wanted = " or ".join(repr(headings[key][0]) for key in keys)
            found = ", ".join(filter(None, self.header))
            raise UsageError(f"{self.path}: no column is headed {wanted}. Row {self.top + 1} has: {found}")


def squash(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


def read_sheet(path: Path, headings: Headings, like: re.Pattern[str] | None = None) -> Sheet:
    """Read CSV or xlsx. The header is the row in which most of `headings` stand, or any `like` this."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UsageError(f"{path}: an old or encrypted Excel file. Save it as xlsx or CSV.")
    grids = _workbook(path, data) if data.startswith(b"PK\x03\x04") else _delimited(path, decode(data))
    known = {squash(name) for names in headings.values() for name in names}

    def likeness(sheet: Sheet) -> tuple[int, int]:
        matches = len(known.intersection(map(squash, sheet.header)))
        if like and any(map(like.fullmatch, sheet.header)):
            matches += len(known)
        return matches, 0 if matches else sum(map(bool, sheet.header))

    candidates = [
        Sheet(path, grid, separator, top, {})
        for separator, grid in grids
        for top, cells in enumerate(grid[:_ROWS_ABOVE_HEADER])
        if _filled(cells)
    ]
    if not candidates:
        raise UsageError(f"{path}: the sheet is empty")
    best = max(candidates, key=likeness)
    return Sheet(path, best.grid, best.separator, best.top, _columns(best, headings))


def _columns(sheet: Sheet, headings: Headings) -> dict[str, int]:
    columns = {}
    for key, names in headings.items():
        found = next(filter(None, (sheet.where({squash(name)}) for name in names)), [])
        if len(found) > 1:
            heading = sheet.header[found[0]]
            raise UsageError(f"{sheet.path}: row {sheet.top + 1}: two columns are headed {heading!r}")
        if found:
            columns[key] = found[0]
    return columns


def _trim(cell: str) -> str:
    return _INVISIBLE.sub("", cell).replace("\xa0", " ").strip()


def _filled(cells: Sequence[str]) -> bool:
    return any(map(_trim, cells))


def _delimited(path: Path, text: str) -> list[tuple[str, list[list[str]]]]:
    grids = []
    for separator in ",;\t|":
        if separator != "," and separator not in text:
            continue
        reader = csv.reader(
            io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=_padded(text, separator)
        )
        try:
            grid = list(reader)
        except csv.Error as error:
            raise UsageError(f"{path}: line {reader.line_num}: not a CSV sheet: {error}") from None
        grids.append((separator, grid[:-1] if grid[-1] == [_END] else grid))
    return grids


def _padded(text: str, separator: str) -> bool:
    """Whether quoted cells follow a space, as people type them. Otherwise spaces are kept as they were."""
    return f'{separator} "' in text


def _workbook(path: Path, data: bytes) -> list[tuple[str, list[list[str]]]]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            values = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(data))
    except Exception as error:  # A damaged workbook raises whatever its zip and XML parsers do.
        raise UsageError(f"{path}: not a readable xlsx workbook ({error}). Save it as xlsx or CSV.") from None
    grids = []
    for table in values.worksheets:
        written = formulas[table.title].iter_rows(values_only=True)
        rows = zip(table.iter_rows(), written, strict=True)
        grids.append((",", [list(map(_shown, cells, sources)) for cells, sources in rows]))
    return grids


def _shown(cell: Any, source: Any) -> str:
    """A workbook's cell as text. A formula with no stored value is kept as text, and is not a number."""
    value, style = cell.value, cell.number_format or ""
    if value is None:
        return "" if source is None or cell.data_type in ("s", "str") else str(source)
    if isinstance(value, datetime.datetime):
        whole_day = value.time() == datetime.time() and "h" not in style.lower()
        return value.date().isoformat() if whole_day else value.isoformat(" ", "seconds")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in style:
        return f"{value * 100:g}%"
    text = f"{value:.15g}"
    return text.zfill(len(style)) if re.fullmatch("0+", style) else text


def csv_text(rows: Iterable[Sequence[str]], separator: str = ",") -> str:
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def safe_csv(rows: Iterable[Sequence[Cell]]) -> str:
    """CSV in which no text can be taken for a formula. It has a BOM only where Excel needs one for UTF-8."""
    text = csv_text([safe_cell(cell) for cell in row] for row in rows)
    return text if text.isascii() else f"\ufeff{text}"


def safe_cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    if not cell or cell.isalnum():
        return cell
    text = " ".join(printable(cell).split())
    # Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
    return _FORMULA.sub(lambda found: f"{found[0]}'", text)
