"""Fetch a library's jars into the user's cache, for someone who cannot install packages."""

from mutagrade.course.jars import Jar
from mutagrade.errors import MachineError
from mutagrade.languages.java import libraries
from mutagrade.languages.java.course_jars import members
from mutagrade.maven.repositories import Repositories
from mutagrade.storage import digest, write_atomically


def fetch(name: str, place: str) -> None:
    """Nothing is kept unless every jar has come, and holds what it should."""
    library = libraries.LIBRARIES[name]
    contents = Repositories(place).jars(library.pinned)
    jars = []
    for coordinate, content in contents.items():
        jars.append(
            Jar(path="{1}-{2}.jar".format(*coordinate.split(":")), digest=digest(content), content=content)
        )
        if not members(jars[-1]):
            raise MachineError(f"What the repository gives as {coordinate} is not a jar.")
    for class_name in library.classes:
        if not any(f"{class_name.replace('.', '/')}.class" in members(jar) for jar in jars):
            raise MachineError(f"The repository's jars of {library.title} lack {class_name}.")
    for jar in jars:
        write_atomically(libraries.fetched_folder() / jar.path, jar.content)
    libraries.forget()
