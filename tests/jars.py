"""Faulty sets of jars, made from the installed ones."""

import zipfile

from mutagrade.languages.java.jars import libraries


def junit5_without(folder, lost):
    """Copy JUnit 5 to `folder` less one class, which is how jars of different releases fail each other."""
    found = False
    for jar in libraries.jars("junit5"):
        with zipfile.ZipFile(jar) as whole, zipfile.ZipFile(folder / jar.name, "w") as copy:
            found |= lost in whole.namelist()
            # Debian's manifests lead back to the installed jars.
            for name in sorted(set(whole.namelist()) - {lost, "META-INF/MANIFEST.MF"}):
                copy.writestr(name, whole.read(name))
    assert found
    return folder
