"""Tell when a whole class has probably been read in the wrong way, and guess why."""

from collections.abc import Iterator

from mutagrade.classroom.handins.layouts import Layout, is_work
from mutagrade.classroom.handins.matching import Cohort
from mutagrade.classroom.handins.owners import UNKNOWN_GROUP
from mutagrade.classroom.sheets.roster import Roster
from mutagrade.text import counted

_MOST_FILES_OF_ONE = 2


def misreading_warnings(layout: Layout, roster: Roster | None, cohort: Cohort) -> Iterator[str]:
    placed = [hand_in for entry in cohort.entries for hand_in in entry.hand_ins]
    matched = {hand_in.upload.label for hand_in in placed}
    lost = {hand_in.upload.label for hand_in in layout.hand_ins} - matched
    strays = sum(map(is_work, layout.strays))
    if strays > len(matched) + len(lost):
        yield (
            f"{counted(strays, 'file')} have names that {layout.system} does not give, and match nobody. "
            "The layout is probably another: name it with --layout."
        )
    elif len(lost) > len(matched):
        count = f"{len(lost)} of {counted(len(lost) + len(matched), 'submission')}"
        yield f"{count} {'matches' if len(lost) == 1 else 'match'} nobody. {_cause(layout, roster)}"
    if 2 * sum(UNKNOWN_GROUP in hand_in.upload.flags for hand_in in placed) > len(placed):
        yield (
            "Most files bear a group's name, and Canvas names only one member of each. The others have no "
            "mark until you give --teams."
        )
    teams = [entry for entry in cohort.entries if len(entry.students) > 1 and entry.hand_ins]
    if 2 * sum(len({h.upload.label for h in team.distinct}) > 1 for team in teams) > max(len(teams), 2):
        yield (
            "In most teams several members handed in, and each team was graded as one. If this assignment "
            "is individual, add --individual."
        )
    alone = roster is None and layout.system == "Canvas" and len(placed) == 1
    if alone and len(placed[0].upload.files) > _MOST_FILES_OF_ONE:
        yield "All the files were taken for one Canvas student's. If they are not, add --layout plain."


def _cause(layout: Layout, roster: Roster | None) -> str:
    system, uploads = layout.system, [hand_in.upload for hand_in in layout.hand_ins]
    if roster is None:
        return "Several repositories have one name."
    if any(upload.anonymous for upload in uploads):
        return (
            "The download is anonymous, and no gradebook has its ids. Grade it without a roster, or download "
            "it again once Canvas shows the names."
        )
    if system == "Moodle" and not any(student.team for student in roster.students):
        return (
            "If the folders are groups', the roster has no teams: give this assignment's worksheet with "
            "--gradebook, or --teams, and no --individual. Otherwise the sheet is another assignment's."
        )
    if system == "Moodle":
        return "The sheet is probably another assignment's. Give this one's worksheet with --gradebook."
    if system == "Brightspace" and not any(student.name for student in roster.students):
        return "Brightspace's folders go by name, and the sheet has no names. Export it with them."
    if system == roster.kind:
        return "The gradebook is probably of another course, section or term."
    if system in ("Canvas", "Blackboard", "Brightspace"):
        return (
            f"The roster lacks the names and ids that {system} uses: give its gradebook with --gradebook. "
            f"If the files are not from {system}, add --layout plain."
        )
    if len(uploads) == 1 and system == "folder":
        return f"The class is probably inside {uploads[0].label}. Give that as the submissions."
    return (
        f"Names such as {uploads[0].label} hold no id, name or team of the roster. Put them in a `folder` "
        "column, or name the layout with --layout if it was misread."
    )
