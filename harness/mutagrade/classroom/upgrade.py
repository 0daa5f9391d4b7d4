"""Rewrite a run folder of format 1 as one of today's. Nothing else in the harness knows of the old form.

Two releases wrote format 1. The later one also kept `desk.json`, and each student's plan as JSON in a string.
Markers' files, raw reports, the graded code, similar pairs and the ledger are the same in both formats.
"""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from mutagrade.classroom import converter
from mutagrade.classroom.files import save
from mutagrade.classroom.output import exports
from mutagrade.classroom.output.folder import ReportStore, settings_path
from mutagrade.classroom.output.outline import Outline, PartOutline
from mutagrade.classroom.output.results import (
    RUN_FORMAT,
    ClassResults,
    StudentResult,
    results_path,
    student_files,
    write_results,
)
from mutagrade.classroom.own_files import OwnFiles
from mutagrade.classroom.sheets.gradebooks import file_names
from mutagrade.classroom.sheets.roster import read_roster
from mutagrade.classroom.similar import stored
from mutagrade.course.model import Disclosure
from mutagrade.errors import UsageError
from mutagrade.reports import json_format
from mutagrade.results import Report
from mutagrade.storage import digest

Data = dict[str, Any]
_DAMAGE = (OSError, ValueError, KeyError, TypeError, IndexError, UsageError)


def upgrade(out: Path, old: Data) -> None:
    """`old` is the folder's settings. They are rewritten last, so an upgrade that is killed is made again."""
    records, snapshot = _records(out), out / ".run" / "desk.json"
    settings = _settings(out, old)
    OwnFiles(out, out / ".run").adopt(_written(out, settings))
    if records:
        # These were only a cache of what grading works out, so if they are damaged, grading does that again.
        results = None
        with suppress(*_DAMAGE):
            results = _results(
                out, old, records, json.loads(snapshot.read_bytes()) if snapshot.exists() else None
            )
        if results:
            write_results(out, results)
        else:
            results_path(out).unlink()
    save(settings_path(out), json.dumps(settings, indent=2) + "\n")
    snapshot.unlink(missing_ok=True)


def _records(out: Path) -> list[Data]:
    with suppress(*_DAMAGE):
        head, *records = map(json.loads, results_path(out).read_bytes().splitlines())
        if head == {"format": 1}:
            return records
    return []


def _settings(out: Path, old: Data) -> Data:
    options, places = dict(old.get("options", {})), old.get("places", {})
    if isinstance(options.get("commits"), str):
        options["commits"] = [options["commits"]]
    kind = old.get("id_kind", "")
    if "id_kind" not in old and "roster" in options:
        # The first release did not say, but left the gradebook that it filled in.
        kind = next((kind for kind in ("Canvas", "Moodle") if (out / file_names(kind)[0]).exists()), "plain")
    return {
        "format": RUN_FORMAT,
        "assignment": old["assignment"],
        "seed": old["seed"],
        "options": options,
        "course": places.get("course"),
        "places": [{"path": places["submissions"], "layout": options.get("layout")}] if places else [],
        "use": old.get("use", {}),
        "applied_choices": old.get("taken", []),
        "id_kind": kind,
        "blank_sheet": old.get("blank_sheet", ""),
    }


def _written(out: Path, settings: Data) -> list[str]:
    """The files that the old release wrote. Each student has a report, and the rest go by its name."""
    kind = settings["id_kind"]
    with suppress(*_DAMAGE):
        kind = read_roster(out / ".run" / "gradebook").kind
    names = [
        *exports.class_files(None),
        *file_names(kind),
        *([stored.SHEET, stored.INDEX] if stored.read(out) else []),
    ]
    for stem in (report.stem for report in out.glob("reports/*.json")):
        names += student_files(stem)
    names += [f"graded/{note.name}" for note in out.glob(".run/graded/*")]
    names += [f"{exports.PUBLISHED}/{page.name}" for page in out.glob(f"{exports.PUBLISHED}/*.md")]
    return [name for name in names if (out / name).exists()]


def _results(out: Path, old: Data, records: list[Data], snapshot: Data | None) -> ClassResults:
    if snapshot:
        hidden = {"bugs": "count", "hidden_checks": "count"}
        outline = converter.from_data(
            {"before": hidden, "unclaimed": snapshot["unmatched"]} | snapshot, Outline
        )
    else:
        outline = _outline(_written_report(out, records[0]))
    folder = ReportStore(out)
    students = [
        converter.from_data(_result(folder, old, record, outline), StudentResult) for record in records
    ]
    return ClassResults(outline, students)


def _written_report(out: Path, record: Data) -> Report:
    return json_format.from_data(json.loads((out / student_files(record["stem"])[0]).read_bytes()))


def _outline(report: Report) -> Outline:
    """As much of an assignment as one of its reports tells."""
    hidden = Disclosure(bugs="count", hidden_checks="count")
    return Outline(
        name=report.assignment,
        title=report.assignment,
        parts=tuple(PartOutline(kind=part.kind, id=part.id, points=part.max_score) for part in report.parts),
        graded=tuple(part.id for part in report.parts),
        has_rules=False,
        before=hidden,
        release=hidden,
    )


def _result(folder: ReportStore, old: Data, record: Data, outline: Outline) -> Data:
    row, student = json.loads(record["row"]), record["student"]
    known = _from_case(folder, record, outline) if record.get("case") else _from_report(folder, record, row)
    inputs = {key: record[key] for key in ("student", "name", "team", "stem")} | known
    inputs |= {
        "gradebook_id": old.get("gradebook_ids", {}).get(student),
        "feedback_name": record["upload"],
        "feedback_is_shared": record.get("shared", False),
        "submissions": old.get("places", {}).get("submissions", ""),
    }
    if repository := old.get("repositories", {}).get(student):
        inputs |= {"hand_ins": [repository["name"]], "repository": repository["path"]}
    # The rest of a standing is worked out again before anything is written from it.
    standing = {
        key: record[key] for key in ("student", "name", "team", "marks", "days_late", "late_penalty", "band")
    }
    standing |= {key: row.get(key, []) for key in ("flags", "ignored_commits")} | {"total": row["total"]}
    standing |= {
        "redeemed": None if record["score"] == row["total"] else record["score"],
        "work": record.get("work") or known.get("work", {}),
    }
    return {
        "inputs": inputs,
        "standing": standing,
        "parts": row["parts"],
        "to_mark": record["to_mark"],
        "unscored": list(dict.fromkeys((*record.get("unscored", ()), *record["to_mark"]))),
        "to_review": record.get("to_review", []),
    }


def _from_case(folder: ReportStore, record: Data, outline: Outline) -> Data:
    case: Data = json.loads(record["case"])
    plan, exam = case["plan"], case["exam"]
    plan |= {"candidates": plan["versions"], "newest_commit": plan["newest"]}
    reports = (folder.fetch(one["key"]) for each in plan["versions"].values() for one in each)
    # A raw report bears the names of the hand-ins.
    labels = next((report.student.split("+") for report in reports if report), [])
    share = None if exam is None else exam / outline.policy["redeemable"]["exam_out_of"]
    return case | {"hand_ins": labels, "exam_share": share}


def _from_report(folder: ReportStore, record: Data, row: Data) -> Data:
    """The first release kept no plan. This makes the one that gives the marks which it recorded."""
    report = _written_report(folder.path, record)
    parts, days = [part.id for part in report.parts], record["days_late"]
    key, work = digest("upgraded", record["student"]), report.inputs.get("submission")
    plan: Data = {"absent": record["status"] == "no submission"}
    if not plan["absent"]:
        folder.store(key, report)
        commits = {
            part: report.inputs.get(f"commit.{part}", report.inputs.get("commit", "")) for part in parts
        }
        plan["candidates"] = {
            part: [{"key": key, "commit": commits[part], "days_late": days}] for part in parts
        }
    earned = sum(mark or 0 for mark in record["marks"].values())
    rate = 100 * record["late_penalty"] / (earned * days) if earned and days else 0
    redeemed = record["score"] not in (None, row["total"])
    return {
        "parts": parts,
        "plan": plan,
        "hand_ins": [] if plan["absent"] else [record["student"]],
        "late": {"percent_per_day": rate} if rate else None,
        "exam_share": record["score"] / report.max_score if redeemed else None,
        "extensions": dict(re.findall(r"^(\S+): Due (\d.*)$", record["feedback"], re.MULTILINE)),
        "work": dict.fromkeys(parts, work) if work else {},
    }
