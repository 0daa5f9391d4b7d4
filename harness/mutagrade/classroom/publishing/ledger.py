"""The staff's record of the results that each repository has had. No student can write to it."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from mutagrade.classroom import converter
from mutagrade.classroom.files import save
from mutagrade.classroom.handins.git import GitError
from mutagrade.classroom.publishing.branch import BranchFile, without_password
from mutagrade.errors import MachineError, UsageError

LEDGER_FORMAT = 1
_FILE = "ledger.json"


@dataclass(frozen=True, kw_only=True)
class Account:
    """When a repository's recent results were given, and digests of what the last one was."""

    times: list[float] = field(default_factory=list)
    work: str = ""
    grader: str = ""
    outcome: str = ""


class Ledger:
    """The accounts, by repository. They are kept in the run folder, or on a branch at `address`."""

    def __init__(self, out: Path, assignment: str, address: str | None, scratch: Path) -> None:
        self._path, self._remote = out / ".run" / _FILE, None
        self._place = str(self._path)
        if address:
            branch = f"mutagrade-ledger/{assignment}"
            self._place = f"{without_password(address)}, branch {branch}"
            try:
                self._remote = BranchFile.fetch(address, branch, _FILE, scratch)
            except GitError as error:
                raise self._fault("read", error) from None
            text = self._remote.text
        else:
            text = self._path.read_text("utf-8", "replace") if self._path.exists() else ""
        self.accounts = self._parse(text) if text else {}
        self._saved = dict(self.accounts)

    def _parse(self, text: str) -> dict[str, Account]:
        try:
            data = json.loads(text)
            if data["format"] != LEDGER_FORMAT:
                raise UsageError(
                    f"{self._place}: this version of mutagrade reads format {LEDGER_FORMAT}, "
                    f"not {data['format']!r}"
                )
            return converter.from_data(data["repositories"], dict[str, Account])
        except (ValueError, KeyError, TypeError, AttributeError):
            raise UsageError(
                f"{self._place}: the ledger is damaged. Remove it to give everybody a full ration."
            ) from None

    def save(self) -> None:
        if self.accounts == self._saved:
            return
        accounts = converter.to_data(dict(sorted(self.accounts.items())))
        text = json.dumps({"format": LEDGER_FORMAT, "repositories": accounts}, indent=1) + "\n"
        if self._remote is None:
            save(self._path, text)
        else:
            try:
                self._remote.push(text, "Record the results given")
            except GitError as error:
                raise self._fault("write", error) from None
        self._saved = dict(self.accounts)

    def _fault(self, verb: str, error: GitError) -> MachineError:
        return MachineError(f"cannot {verb} the ledger at {self._place}: {without_password(str(error))}")
