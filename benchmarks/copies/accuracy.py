"""mutagrade and copydetect on labelled pairs. copydetect runs in an environment of its own."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, permutations
from pathlib import Path

from benchmarks.baseline import ROOT
from benchmarks.bench import Bench, note
from benchmarks.copies.disguises import DISGUISES, Answer, answers, half_copied
from benchmarks.meter import BenchmarkError, run
from benchmarks.table import Row
from mutagrade.languages.registry import LANGUAGES
from mutagrade.similarity import ranking
from mutagrade.similarity.corpus import Corpus
from mutagrade.similarity.languages import tokens_of
from mutagrade.storage import digest
from mutagrade.text import decode

_VERSION = "0.5.0"
# Its defaults: runs of 25 characters, no winnowing, and a pair shown if either file is 0.33 copied.
_SHOWN = 0.33
_RIVAL = """
import functools, json, sys, copydetect
read = functools.cache(lambda path: copydetect.CodeFingerprint(path, 25, 1, encoding="latin-1"))
pairs = json.load(open(sys.argv[1]))
print(json.dumps([float(max(copydetect.compare_files(read(a), read(b))[1])) for a, b in pairs]))
"""


@dataclass(frozen=True)
class Trial:
    """Two files, whether one is a copy of the other, and what we make of them within their class."""

    files: tuple[Path, Path]
    copied: bool
    score: float
    listed: bool


def against_copydetect(bench: Bench) -> Iterator[Row]:
    for title, make in (("Whole answers copied", _whole), ("Two methods copied", _halves)):
        trials = [trial for language in LANGUAGES for trial in _written(language, bench.folder, make)]
        yield from _rows(title, trials, bench.folder)
    if folder := os.environ.get("IR_PLAG"):
        yield from _rows("IR-Plag, each task whole", list(_ir_plag(Path(folder), True)), bench.folder)
        yield from _rows("IR-Plag, one copy a class", list(_ir_plag(Path(folder), False)), bench.folder)


def _whole(written: Sequence[Answer]) -> Iterator[tuple[int, int | None, Answer]]:
    """Each copy, after the place of its original and that of the answer which it replaces."""
    for place, answer in enumerate(written):
        yield from ((place, None, disguise(answer)) for disguise in DISGUISES.values())


def _halves(written: Sequence[Answer]) -> Iterator[tuple[int, int | None, Answer]]:
    for place, copier in permutations(range(len(written)), 2):
        yield place, copier, DISGUISES["everything"](half_copied(written[copier], written[place]))


def _written(
    language: str, top: Path, make: Callable[[Sequence[Answer]], Iterator[tuple[int, int | None, Answer]]]
) -> Iterator[Trial]:
    """Each class is the answers and one copy. The answers alone give the independent pairs."""
    written = answers(language)

    def saved(answer: Answer) -> Path:
        file = top / f"answer-{digest(answer.source)}{answer.suffix}"
        file.write_text(answer.source)
        return file

    files = list(map(saved, written))
    yield from _trials(language, files, list(combinations(files, 2)), copied=False)
    for original, replaced, answer in make(written):
        others, copy = [file for place, file in enumerate(files) if place != replaced], saved(answer)
        yield from _trials(language, [*others, copy], [(files[original], copy)], copied=True)


def _ir_plag(folder: Path, whole: bool) -> Iterator[Trial]:
    """Each task's original against the others, in a class with all of its copies or with one at a time."""
    if not (tasks := sorted(folder.glob("case-*"))):
        raise BenchmarkError(f"{folder} has no case-01. IR_PLAG must name the unpacked IR-Plag-Dataset.")
    for task in tasks:
        (original,), copies, others = (
            sorted((task / kind).rglob("*.java")) for kind in ("original", "plagiarized", "non-plagiarized")
        )
        honest = [original, *others]
        yield from _trials(
            "java", honest + copies if whole else honest, [(original, f) for f in others], False
        )
        for some in [copies] if whole else [[copy] for copy in copies]:
            yield from _trials("java", honest + some, [(original, file) for file in some], True)


def _trials(
    language: str, files: Sequence[Path], pairs: Sequence[tuple[Path, Path]], copied: bool
) -> Iterator[Trial]:
    tokens = partial(tokens_of, language)
    corpus = Corpus([tokens({"": decode(file.read_bytes())})[""].words] for file in files)
    found = ranking.pairs(corpus, range(len(files)))
    # All the members of a group are listed together.
    entries = [{one.first, one.second} for one in found]
    entries += [
        {one.first, *(p.second for p in found if p.grouped and p.first == one.first)} for one in found
    ]
    for one, other in pairs:
        first = files.index(one)
        second = len(files) - 1 - files[::-1].index(other)
        score = corpus.overlaps(first, [second])[second].score
        yield Trial((one, other), copied, score, any({first, second} <= entry for entry in entries))


def _rows(title: str, trials: Sequence[Trial], folder: Path) -> Iterator[Row]:
    (folder / "pairs.json").write_text(json.dumps([trial.files for trial in trials], default=str))
    theirs = json.loads(run([_installed(), "-c", _RIVAL, folder / "pairs.json"]))
    ours, labels = [trial.score for trial in trials], [trial.copied for trial in trials]
    areas = area_under_roc(ours, labels), area_under_roc(theirs, labels)
    measure = f"{title}: area under the ROC curve, against copydetect {_VERSION}"
    yield Row(measure, f"{areas[0]:.3f}", f"{areas[1]:.3f}")
    for kind, wanted in (("Copies", True), ("Independent pairs", False)):
        counts = (
            sum(listed for listed, label in zip(verdicts, labels, strict=True) if label == wanted)
            for verdicts in ([trial.listed for trial in trials], [score >= _SHOWN for score in theirs])
        )
        yield Row(f"{kind} that are listed, of {labels.count(wanted)}", *map(str, counts))


def area_under_roc(scores: Sequence[float], copied: Sequence[bool]) -> float:
    """The chance that a copy scores above an independent pair. A tie counts half."""
    copies = [score for score, label in zip(scores, copied, strict=True) if label]
    others = [score for score, label in zip(scores, copied, strict=True) if not label]
    wins = sum(1 if copy > other else 0.5 for copy in copies for other in others if copy >= other)
    return wins / (len(copies) * len(others))


def _installed() -> Path:
    environment = ROOT / "build" / f"copydetect-{_VERSION}"
    if not (environment / "bin" / "copydetect").exists():
        note(f"Installing copydetect in {environment}")
        run([sys.executable, "-m", "venv", environment])
        run([environment / "bin" / "pip", "install", "--quiet", f"copydetect=={_VERSION}"])
    return environment / "bin" / "python"
