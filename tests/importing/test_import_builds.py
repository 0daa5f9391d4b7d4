"""What `mutagrade import` reads from a Python project's lists of requirements."""

import sysconfig

import pytest

from mutagrade.errors import UsageError
from mutagrade.importing.languages import Notes, Supplies, importer_for
from mutagrade.languages.source.model import Source

SAVES = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
}


def setup(language, files, code="", save=str.encode, **supplies):
    notes = Notes()
    data = {path: save(text) if isinstance(text, str) else text for path, text in files.items()}
    sources = [Source(path="code", name="code", text=code)]
    made = importer_for(language).setup(Supplies(files=data, **supplies), sources, notes)
    return made.table, "\n".join([*notes.guessed, *notes.left_out])


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "-r a.txt\nruff\nFancy_Maths>=2  # ours\npytest==8 --hash=sha256:0\n"},
        {"pyproject.toml": '[project]\ndependencies = ["fancy-maths[fast]", "gone; python_version < \'3\'"]'},
        {"setup.py": "from setuptools import setup\nsetup(install_requires=['fancy-maths'])"},
        {"setup.cfg": "[options]\ninstall_requires =\n    fancy-maths>=2\n"},
        {"setup.sh": "pip3 install -r source/requirements.txt gradescope-utils 'fancy-maths>=2'\n"},
    ],
)
def test_python_gets_what_it_imports(files, save):
    code = "import os, yaml, pytest\nfrom fancy_maths import root\nfrom gradescope_utils.x import weight"
    libraries = ["fancy-maths", "gradescope-utils", "pyyaml"]
    assert setup("python", files, code, SAVES[save])[0]["libraries"] == libraries


@pytest.mark.parametrize(
    ("asked", "written"), [(">=3.6", sysconfig.get_python_version()), (">=3.99", "3.99")]
)
def test_the_version_is_the_projects_own_or_the_machines(asked, written):
    assert setup("python", {"pyproject.toml": f'[project]\nrequires-python = "{asked}"'})[0] == {
        "version": written
    }


def test_a_version_that_is_not_the_installed_one_is_named():
    assert "The versions of pytest==3.0 (here " in setup("python", {"requirements.txt": "pytest==3.0"})[1]


def test_a_broken_file_is_named():
    with pytest.raises(UsageError, match=r"pyproject\.toml"):
        setup("python", {"pyproject.toml": "[project"})
