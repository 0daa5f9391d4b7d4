"""The file on a `feedback` branch: a stamp that no reader sees, perhaps a notice, and then the result.

A student can edit it. So the stamp only ever spares a push, and the ration never depends on it.
"""

import re
from dataclasses import dataclass, replace

from mutagrade.storage import digest

PAGE_FORMAT = 1
_STAMP = re.compile(
    rf"<!-- mutagrade format={PAGE_FORMAT} stage=(before|release) work=(\w*) seal=(\w*) -->\n\n"
    r"(?:> \*\*(.*)\*\*\n\n)?"
)


@dataclass(frozen=True, kw_only=True)
class Page:
    body: str = ""
    notice: str = ""
    released: bool = False
    # The digest of the commits that the result is for.
    work: str = ""
    # A digest of the body together with all that it was made from.
    seal: str = ""

    @classmethod
    def read(cls, text: str) -> "Page":
        """An empty page, if the text is none of ours."""
        if not (found := _STAMP.match(text)):
            return cls()
        stage, work, seal, notice = found.groups("")
        return cls(body=text[found.end() :], notice=notice, released=stage == "release", work=work, seal=seal)

    def sealed(self, basis: str) -> "Page":
        return replace(self, seal=digest(basis, self.body))

    def is_from(self, basis: str) -> bool:
        """Whether it is, unedited, a page of this basis. Two such differ only in what varies between runs."""
        return not self.notice and self.seal == digest(basis, self.body)

    def text(self) -> str:
        stage = "release" if self.released else "before"
        stamp = f"<!-- mutagrade format={PAGE_FORMAT} stage={stage} work={self.work} seal={self.seal} -->"
        return "\n\n".join([stamp, *([f"> **{self.notice}**"] if self.notice else []), self.body])
