"""What `mutagrade import` reads from build files and lists of requirements."""

import io
import zipfile

import pytest

from mutagrade.errors import UsageError
from mutagrade.importing.languages import Notes, Supplies, importer_for
from mutagrade.languages.source.model import Source

POM = """<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <name>Café</name>
  <properties><text.version>1.10.0</text.version><maven.compiler.release>21</maven.compiler.release></properties>
  <modules><module>core</module></modules>
  <dependencyManagement><dependencies>
    <dependency><groupId>org.mockito</groupId><artifactId>mockito-bom</artifactId><version>5.1.0</version></dependency>
  </dependencies></dependencyManagement>
  <dependencies>
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId></dependency>
    <dependency>
      <groupId>org.apache.commons</groupId><artifactId>commons-text</artifactId>
      <version> ${text.version} </version>
    </dependency>
    <!-- <dependency><groupId>old</groupId><artifactId>old</artifactId><version>1</version></dependency> -->
  </dependencies>
</project>
"""
MODULE = """<project><artifactId>core</artifactId><dependencies>
  <dependency><groupId>org.mockito</groupId><artifactId>mockito-core</artifactId></dependency>
</dependencies></project>"""
GROOVY = """
ext { textVersion = '1.10.0' }
repositories { maven { url "https://example.org/releases" } }
sourceCompatibility = JavaVersion.VERSION_21
dependencies {
    // implementation 'old:old:1'
    implementation "org.apache.commons:commons-text:$textVersion"
    testImplementation group: 'org.mockito',
        name: 'mockito-core', version: '5.1.0'
    testImplementation 'junit:junit:4.13.2'
    implementation fileTree(dir: 'libs', include: ['*.jar'])
}
"""
KOTLIN = """
java { toolchain { languageVersion.set(JavaLanguageVersion.of(21)) } }
dependencies {
    implementation(libs.commons.text)
    testImplementation(platform("org.mockito:mockito-bom:${mockito}"))
    testImplementation("org.mockito:mockito-core") { because("mocks") }
}
"""
CATALOG = """
[versions]
text = "1.10.0"
[libraries]
commons-text = { module = "org.apache.commons:commons-text", version.ref = "text" }
"""
BUILDS = {
    "maven": {"pom.xml": POM, "core/pom.xml": MODULE},
    "groovy": {"build.gradle": GROOVY},
    "kotlin": {
        "app/build.gradle.kts": KOTLIN,
        "gradle/libs.versions.toml": CATALOG,
        "gradle.properties": "mockito = 5.1.0\n",
    },
}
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


def jar(entry):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(entry, "")
    return data.getvalue()


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("tool", BUILDS)
def test_every_kind_of_build_file_gives_the_same_table(tool, save):
    table, _ = setup("java", BUILDS[tool], "import org.junit.jupiter.api.Test;", SAVES[save])
    assert table == {
        "release": 21,
        "libraries": ["junit5"],
        "dependencies": ["org.apache.commons:commons-text:1.10.0", "org.mockito:mockito-core:5.1.0"],
    }


def test_what_a_build_file_computes_is_reported():
    script = "dependencies { api pick('text'); implementation 'a.b:c:1.+' }\ntest { jvmArgs '-Xss4m' }"
    table, notes = setup("java", {"build.gradle": script})
    assert table == {}
    assert all(part in notes for part in ("pick('text')", "a.b:c:1.+ no exact version", "the tests' JVM"))


def test_jars_stand_in_for_dependencies_and_junit_is_never_taken():
    files = {
        "build.gradle": GROOVY,
        "libs/draw.jar": jar("draw/Pen.class"),
        "libs/junit-4.12.jar": jar("org/junit/Test.class"),
        "gradle/wrapper/gradle-wrapper.jar": jar("Wrapper.class"),
    }
    jars = {"gson.jar": jar("com/google/gson/Gson.class")}
    table, notes = setup("java", files, "import com.google.gson.Gson;", jars=jars)
    assert table == {"release": 21, "jars": ["lib/draw.jar", "lib/gson.jar"]}
    assert "stand in for org.apache.commons:commons-text:1.10.0" in notes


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
    assert setup("python", files, code, SAVES[save]) == ({"libraries": libraries}, "")


@pytest.mark.parametrize(
    ("language", "files", "path"),
    [
        ("java", {"pom.xml": "<project><dependencies></project>"}, "pom.xml"),
        ("java", {"build.gradle": "", "gradle/libs.versions.toml": "[libraries]\nx = 1"}, "versions.toml"),
        ("java", {"lib/draw.jar": "not a jar"}, "draw.jar"),
        ("python", {"pyproject.toml": "[project"}, "pyproject.toml"),
    ],
)
def test_a_broken_file_is_named(language, files, path):
    with pytest.raises(UsageError, match=path):
        setup(language, files)
