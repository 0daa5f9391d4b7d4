"""Keep a part that finds fault from rewarding work that is hardly there."""

from mutagrade.kinds.base import Work

# Work below this share of the reference's size may be brief and right, or may be a stub.
_SMALL = 1 / 2


def share_if_small(work: Work, part_id: str, size: int, reference_size: int) -> float:
    """1 for work of a usual size. For small work, the share of its marks that it earns in its own part."""
    if size >= _SMALL * reference_size:
        return 1
    # The one path to a mark imports this module's users.
    from mutagrade.grading.grade import mark_part

    report = mark_part(work, work.workbench.assignment.part(part_id))
    # Where there is no mark to go by, as in a kit, the student has the benefit of the doubt.
    return 1 if report.score is None else min(1, report.score / report.max_score)
