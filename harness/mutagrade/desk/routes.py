"""The desk's addresses. Pages are rendered here, and the script only sends decisions and swaps pages in."""

import datetime
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, Flask, Response, abort, jsonify, redirect, render_template, request, send_file
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from markupsafe import Markup
from werkzeug.utils import secure_filename

from mutagrade.classroom.output.work import Work, document_path, read_work
from mutagrade.classroom.sheets.decisions import EVERYONE, Subject
from mutagrade.classroom.sheets.gradebooks import ADVICE
from mutagrade.classroom.similar import stored
from mutagrade.desk.deciding import Proposal, ReasonNeeded, decide
from mutagrade.desk.desk import Desk, State, Visitor
from mutagrade.desk.following import Exporter, regrade
from mutagrade.desk.guard import Guard
from mutagrade.desk.screen import student_screen
from mutagrade.desk.sharing import SHARES, is_found
from mutagrade.errors import CourseError, MachineError, UsageError
from mutagrade.reports import pictures, wording
from mutagrade.text import counted, duration, printable

_PAGE = 50
_SEALED = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
# A pair's page links to the folder's other pages, which the desk does not serve.
_WITHOUT_LINKS_OUT = b'<style>nav a[href^=".."] { display: none; }</style>'


@dataclass(frozen=True, kw_only=True)
class Options:
    """The arguments of `mark`. A browser tab may change the first two for itself."""

    marker: str
    hide_names: bool = False
    course: Path | None = None
    unconfined: bool = False


class Routes:
    def __init__(self, desk: Desk, exporter: Exporter, options: Options) -> None:
        self.desk, self.exporter, self.options = desk, exporter, options

    @contextmanager
    def _visit(self) -> Iterator[Visitor]:
        with self.desk.lock:
            self.desk.refresh()
            marker = " ".join(printable(request.args.get("as", self.options.marker)).split())[:60]
            hidden = request.args.get("hide", str(int(self.options.hide_names))) == "1"
            yield Visitor(marker, request.args.get("share", self.desk.share_of(marker)), hidden)

    def _render(self, template: str, visitor: Visitor, **values: Any) -> str:
        notices = [*self.desk.notices(), *filter(None, [self.exporter.fault])]
        return render_template(template, desk=self.desk, visitor=visitor, notices=notices, **values)

    def next_student(self) -> ResponseReturnValue:
        """The next student to mark or, with `step`, the neighbour in the queue. After the last, the class."""
        with self._visit() as visitor:
            here, step = self.desk.by_handle.get(request.args.get("id", "")), request.args.get("step")
            if step:
                seat = next(iter(self.desk.following(visitor, here, -1 if step == "back" else 1)), here)
            else:
                seat = self.desk.next_unmarked(visitor, here)
            return redirect(link("student", id=self.desk.handles[seat.student]) if seat else link("class"))

    def student(self) -> str:
        with self._visit() as visitor:
            seat = self.desk.seat(request.args.get("id", ""))
            return self._render(
                "student.html", visitor, **student_screen(self.desk, seat, visitor, request.args)
            )

    def whole_class(self) -> str:
        with self._visit() as visitor:
            desk, words, state = self.desk, request.args.get("find", "").split(), request.args.get("state")
            # An appeal may come from anybody's student, so a search covers the whole class.
            seats = [
                seat
                for seat in desk.queue(replace(visitor, share="") if words else visitor)
                if (not state or state == desk.state(seat))
                and is_found(words, desk.label(seat, visitor) + ("" if visitor.hide_names else seat.team))
            ]
            start = max(0, request.args.get("start", 0, type=int))
            return self._render(
                "class.html",
                visitor,
                rows=[(seat, desk.run.settled(seat)[1]) for seat in seats[start : start + _PAGE]],
                start=start,
                page=_PAGE,
                found=len(seats),
                progress=desk.progress(),
                shares=desk.standing(EVERYONE).get(SHARES, []),
            )

    def aside(self) -> Response:
        """What takes the whole class to work out. A page asks for it once it is on the screen."""
        with self._visit() as visitor:
            shares = (count for tutor, count in self.desk.progress().items() if visitor.share in ("", tutor))
            count = sum(shares, Counter[State]())
            seat = self.desk.by_handle.get(request.args.get("id", ""))
        similar = stored.read(self.desk.out) if seat and not visitor.hide_names else None
        own = seat and (seat.team or seat.student)
        pairs = [
            {
                "text": printable(f"{other}: {pair.part}, score {pair.score:.2f}"),
                "link": link("similar", page=pair.page),
            }
            for pair in (similar.matches if similar else ())
            for one, other in ((pair.student, pair.other), (pair.other, pair.student))
            if pair.page and one == own
        ]
        marked = count["marked"] + count["review"]
        return jsonify(marked=marked, of=count.total() - count["absent"], similar=pairs[:3])

    def similar(self) -> Response:
        found = stored.read(self.desk.out)
        page = request.args.get("page")
        if not page or not found or page not in {pair.page for pair in found.matches}:
            abort(404)
        html = (self.desk.out / page).read_bytes() + _WITHOUT_LINKS_OUT
        return Response(html, headers={"Content-Security-Policy": _SEALED})

    def comments(self) -> Response:
        with self._visit():
            return jsonify(self.desk.earlier_comments())

    def document(self) -> Response:
        """A student's file, as a download that no browser will open as a page."""
        with self._visit() as visitor:
            key = request.args.get("work", "")
            known = key in self.desk.seat(request.args.get("id", "")).standing.work.values()
        work = (read_work(self.desk.out, key) if known else None) or Work()
        path = dict(enumerate([*work.files, *work.documents])).get(request.args.get("file", -1, type=int))
        if path is None:
            abort(404)
        if path in work.files:
            data = work.files[path].encode(errors="replace")
        else:
            data = document_path(self.desk.out, work.documents[path]).read_bytes()
        response = Response(data, mimetype="application/octet-stream")
        name = f"document{Path(path).suffix}" if visitor.hide_names else Path(path).name
        response.headers.set(
            "Content-Disposition", "attachment", filename=secure_filename(name) or "document"
        )
        response.headers["Content-Security-Policy"] = _SEALED
        return response

    def decision(self) -> Response:
        proposal = Proposal.from_data(request.get_json())
        with self._visit() as visitor:
            decide(self.desk, visitor.marker, proposal)
            run, seat = self.desk.run, self.desk.by_handle.get(proposal.student)
        if proposal.kind == "use" and seat and run.outline.has_rules:
            warning = regrade(
                run.folder, seat.student, self.options.course, unconfined=self.options.unconfined
            )
            return jsonify(warning=warning)
        return jsonify(warning="")

    def export(self) -> Response:
        results, written = self.exporter.now()
        waiting = sum(one.status in ("pending", "error") for one in results.students)
        count = (
            f"{counted(len(results.students), 'student')}, of whom {waiting or 'none'} still lack a total."
        )
        return jsonify(
            text=" ".join([count, *(ADVICE[path.name] for path in written if path.name in ADVICE)]),
            files={path.name: link("download", name=path.name) for path in written if path.suffix != ".html"},
        )

    def download(self) -> Response:
        written = {path.name: path for path in self.exporter.now()[1] if path.suffix != ".html"}
        if request.args.get("name") not in written:
            abort(404)
        return send_file(written[request.args["name"]], as_attachment=True)


def link(page_name: str, **query: object) -> str:
    """An address of the desk that keeps the visitor's name, share and hiding. None drops one of those."""
    kept = {key: request.args[key] for key in ("as", "share", "hide") if key in request.args}
    return f"{page_name}?{urlencode({key: v for key, v in (kept | query).items() if v is not None})}"


def _styles() -> Response:
    """The colours of the static pages, and then the desk's own layout."""
    shared = files("mutagrade.reports") / "templates"
    sheets = [shared / name for name in ("base.css", "listing.css", "pictures.css")]
    sheets.append(files("mutagrade.desk") / "static" / "desk.css")
    return Response("\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets), mimetype="text/css")


def _refusal(error: Exception) -> ResponseReturnValue:
    status = 400 if isinstance(error, UsageError) else 500
    if request.method == "POST":
        return jsonify(error=printable(str(error)), needs_reason=isinstance(error, ReasonNeeded)), status
    return render_template("fault.html", message=str(error)), status


def _when(moment: str | int) -> str:
    """A time in this machine's zone."""
    try:
        if isinstance(moment, int):
            return f"{datetime.datetime.fromtimestamp(moment):%Y-%m-%d %H:%M}"
        return f"{datetime.datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"
    except (ValueError, OverflowError, OSError):
        return ""


def _finalize(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def make_app(routes: Routes, guard: Guard) -> Flask:
    app = Flask("mutagrade.desk", static_url_path=f"/{guard.token}/static")
    guard.protect(app)
    app.jinja_options = {"finalize": _finalize, "undefined": StrictUndefined, "trim_blocks": True}
    app.jinja_env.globals.update(
        link=link,
        wording=wording,
        counted=counted,
        duration=duration,
        when=_when,
        compared=pictures.compared,
        Subject=Subject,
    )
    pages = Blueprint("desk", __name__, url_prefix=f"/{guard.token}")
    pages.get("/")(routes.next_student)
    pages.get("/next", endpoint="next")(routes.next_student)
    pages.get("/class")(routes.whole_class)
    pages.get("/desk.css")(_styles)
    for view in (
        routes.student,
        routes.aside,
        routes.similar,
        routes.comments,
        routes.document,
        routes.download,
    ):
        pages.get(f"/{view.__name__}")(view)
    pages.post("/decision")(routes.decision)
    pages.post("/export")(routes.export)
    app.register_blueprint(pages)
    for kind in (UsageError, CourseError, MachineError, OSError):
        app.register_error_handler(kind, _refusal)
    return app
