"""Read and replace one file on one branch of a repository elsewhere.

The work is done in a scratch repository with no files checked out, so no clone's hooks or settings apply.
"""

import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from mutagrade.classroom.handins import git
from mutagrade.classroom.handins.collect import run_git

FEEDBACK_SUBJECT = "Feedback on "
_MOST_BYTES = 8 << 20
_EMAIL = "mutagrade@mutagrade.invalid"
_AUTHOR = ("-c", "user.name=mutagrade", "-c", f"user.email={_EMAIL}")
# Classroom 50 puts this file in each repository, and later makes a `feedback` branch that must never move.
_CLASSROOM_50 = ".classroom50.yaml"
# A push to a path runs the receiving side as us. These are the settings by which it could start a program.
_RECEIVER = (
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "core.alternateRefsCommand=true",
    "receive.autogc=false",
    "receive.denyCurrentBranch=refuse",
)


def origin(repository: Path) -> str:
    """Where a submission's feedback goes: a clone's origin, or a bare repository itself."""
    if not repository.exists():
        raise git.GitError(f"{repository} is gone. Collect and grade again.")
    if repository.name != ".git":
        return str(repository)
    try:
        key = ("--no-includes", "--get", "remote.origin.url")
        address = run_git(None, "config", f"--file={repository / 'config'}", *key).removesuffix("\n")
    except git.GitError:
        raise git.GitError("the clone has no origin") from None
    return str((repository.parent / address).resolve()) if _is_path(address) else address


def without_password(text: str) -> str:
    return re.sub(r"//[^/\s]+@", "//", text)


def _is_path(address: str) -> bool:
    return os.path.isabs(address) or ":" not in address.partition("/")[0]  # noqa: PTH117


@dataclass
class BranchFile:
    """A file at the top of a branch. `text` is empty where there is no such file, or no such branch yet."""

    address: str
    branch: str
    name: str
    scratch: Path
    text: str = ""
    tip: str = ""
    # The branch's other files and folders, as `git ls-tree` lists them.
    others: tuple[str, ...] = ()

    @classmethod
    def fetch(cls, address: str, branch: str, name: str, scratch: Path) -> "BranchFile":
        """Raises GitError if the repository cannot be reached, or a commit there could pass for work."""
        file = cls(address, branch, name, scratch)
        file._open(*file._list())
        return file

    @classmethod
    def for_feedback(cls, address: str, repository: Path, name: str, scratch: Path) -> "BranchFile":
        """The file on `feedback` if we began that branch or may, and otherwise on a branch of our own."""
        file = cls(address, git.FEEDBACK_BRANCH, name, scratch)
        links, tips = file._list()
        if f"refs/heads/{git.OWN_FEEDBACK_BRANCH}" in tips:
            is_ours = False
        elif f"refs/heads/{git.FEEDBACK_BRANCH}" in tips:
            is_ours = file._began_with_us()
        else:
            tip = git.default_tip(repository)
            is_ours = not (tip and any(blob.path == _CLASSROOM_50 for blob in git.tree(repository, tip)[0]))
        file.branch = git.FEEDBACK_BRANCH if is_ours else git.OWN_FEEDBACK_BRANCH
        file._open(links, tips)
        return file

    def _list(self) -> tuple[list[tuple[str, str]], dict[str, str]]:
        """The repository's symbolic references, as (target, name), and the tip of each branch."""
        listing = run_git(None, "ls-remote", "--symref", "--", self.address, "HEAD", "refs/heads/*")
        tips = {head: sha for sha, head in re.findall(r"^(\w+)\t(refs/heads/\S+)$", listing, re.MULTILINE)}
        hashes = "sha256" if any(len(sha) == 64 for sha in tips.values()) else "sha1"
        run_git(
            None, "init", "--bare", "--template=", f"--object-format={hashes}", str(self.scratch / ".git")
        )
        return re.findall(r"^ref: (\S+)\t(\S+)$", listing, re.MULTILINE), tips

    def _began_with_us(self) -> bool:
        """Whether the branch's first commit is ours. Others may have added to it, or merged into it."""
        self._fetch()
        first = ("--first-parent", "--max-parents=0", "--no-show-signature", "--no-mailmap", "FETCH_HEAD")
        who, _, subject = self._git("log", "--format=%ae %s", *first).partition(" ")
        # In a CI job, git's variables may have named another author.
        return who == _EMAIL or subject.startswith(FEEDBACK_SUBJECT)

    def _open(self, links: list[tuple[str, str]], tips: dict[str, str]) -> None:
        ref = f"refs/heads/{self.branch}"
        if (ref, "HEAD") in links:
            raise git.GitError(f"{self.branch} is its default branch, which is for work")
        if any(ref in link for link in links):
            raise git.GitError(f"{self.branch} and another of its branches are two names for one")
        if not tips.keys() - {ref}:
            raise git.GitError(f"it has no other branch, so {self.branch} would become its default")
        if ref in tips:
            self._read()

    def _fetch(self, *options: str) -> None:
        options += ("--quiet", "--no-tags", "--no-recurse-submodules")
        self._git("fetch", *options, "--", self.address, f"refs/heads/{self.branch}")

    def _read(self) -> None:
        self._fetch("--depth=1")
        self.tip = self._git("rev-parse", "--verify", "FETCH_HEAD^{commit}").strip()
        entries = self._git("ls-tree", "-z", self.tip).split("\0")[:-1]
        self.others = tuple(entry for entry in entries if entry.partition("\t")[2] != self.name)
        for entry in set(entries) - set(self.others):
            _, kind, sha = entry.partition("\t")[0].split()
            if kind != "blob" or int(self._git("cat-file", "-s", sha)) > _MOST_BYTES:
                raise git.GitError(f"{self.name} on {self.branch} is in the way, and is no file of ours")
            self.text = self._git("cat-file", "blob", sha)

    def push(self, text: str, subject: str) -> None:
        """Add a commit that changes only this file. It is not forced, so fails if the branch has moved."""
        blob = self._git("hash-object", "-w", "--stdin", stdin=text).strip()
        entries = (*self.others, f"100644 blob {blob}\t{self.name}")
        tree = self._git("mktree", "-z", stdin="".join(f"{entry}\0" for entry in entries)).strip()
        parent = ("-p", self.tip) if self.tip else ()
        # A student may have added a workflow to the branch. GitHub and GitLab both heed this.
        message = f"{subject}\n\n[skip ci]\n"
        commit = self._git(*_AUTHOR, "commit-tree", *parent, tree, stdin=message).strip()
        options = ["--quiet"]
        if _is_path(self.address) or self.address.startswith("file://"):
            settings = (word for setting in _RECEIVER for word in ("-c", setting))
            receiver = shlex.join(["env", "GIT_ALLOW_PROTOCOL=", "git", *settings, "receive-pack"])
            options.append(f"--receive-pack={receiver}")
        self._git("push", *options, "--", self.address, f"{commit}:refs/heads/{self.branch}")
        self.text, self.tip = text, commit

    def _git(self, *arguments: str, stdin: str = "") -> str:
        return run_git(self.scratch, *arguments, stdin=stdin.encode("utf-8", "surrogateescape"))
