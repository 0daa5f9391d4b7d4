"""The parts of the JDK that keep code within the JVM's rules, and what each of the others can do.

Whatever is not listed as harmless is a way out, so a part that a later JDK adds is one until it is listed.
"""

import re

from mutagrade.languages.java.classfile import Symbol

REFLECTION = "uses reflection"
LOADING = "loads classes by itself"
NATIVE = "uses native code or raw memory"
PROCESSES = "starts a process"
FILES = "opens files"
SETTINGS = "changes the JVM's settings"
THREADS = "reaches threads that are not its own"
SERIALIZED = "reads serialized objects"

# Every member of these classes and their nested ones is harmless, unless `_LIMITED` or `_WAYS` has the class.
_HARMLESS = re.compile(
    r"""java/(?:
        (?:lang|lang/(?:annotation|ref)|io|nio|nio/charset|math|security|security/spec)/[^/]+
      | (?:text|time)/.+
      | util/(?:(?:concurrent(?:/atomic|/locks)?|function|random|regex|stream|logging|zip)/)?[^/]+
      | awt/(?:(?:geom|event|image|color|font)/)?[^/]+
      | net/(?:URI|URLEncoder|URLDecoder)
      | sql/(?:Date|Time|Timestamp)
    )
    | javax/(?:crypto/.+|swing/(?:(?:border|event|table|text|tree)/)?[^/]+)""",
    re.VERBOSE,
)
_WAYS = (
    (r".*ClassLoader|java/lang/Module\w*|java/util/(?:ServiceLoader|ResourceBundle)", LOADING),
    (r"javax/(?:tools|script)/.*", LOADING),
    (r"java/lang/(?:Process|ProcessBuilder|ProcessHandle)|java/awt/Desktop", PROCESSES),
    (r"java/lang/foreign/.*|sun/misc/Unsafe", NATIVE),
    (r"java/lang/(?:ThreadGroup|StackWalker)|java/util/concurrent/ForkJoinWorkerThread", THREADS),
    (
        r"java/lang/SecurityManager|java/security/(?:Security|Provider|Policy)|java/util/logging/LogManager",
        SETTINGS,
    ),
    (r"javax/swing/(?:UIDefaults|UIManager)|java/lang/(?:reflect|invoke)/.*|java/beans/.*", REFLECTION),
    (r"java/util/concurrent/atomic/\w+FieldUpdater", REFLECTION),
    (r"java/io/ObjectInputStream|java/security/SignedObject|javax/crypto/SealedObject", SERIALIZED),
    (
        r"java/io/(?:File(?:Input|Output)Stream|File(?:Reader|Writer)|RandomAccessFile)|java/util/zip/ZipFile",
        FILES,
    ),
    (r"java/nio/(?:file|channels)/.*|java/net/URL|java/util/logging/FileHandler|javax/imageio/.*", FILES),
    (r"javax/swing/(?:JEditorPane|JTextPane)", FILES),
)
# Classes that are harmless in these members alone, with what the others do.
_LIMITED = {
    "java/lang/Class": (
        r"get(?:Simple|Type|Canonical|Package)?Name|getComponentType|componentType|getEnumConstants|getSuperclass"
        r"|getInterfaces|is[A-Z]\w+|cast|asSubclass|desiredAssertionStatus|toString|hashCode|equals",
        REFLECTION,
    ),
    "java/lang/System": (
        r"out|err|in|exit|gc|arraycopy|nanoTime|currentTimeMillis|lineSeparator|identityHashCode|console"
        r"|getProperty|getenv|getLogger|setIn|setOut|setErr",
        SETTINGS,
    ),
    "java/lang/Runtime": (
        r"getRuntime|availableProcessors|\w+Memory|gc|exit|halt|version|addShutdownHook",
        PROCESSES,
    ),
    "java/lang/Thread": (r"(?!getAllStackTraces|enumerate|getThreadGroup|setContextClassLoader).*", THREADS),
    "java/io/File": (
        r"<init>|\w*[sS]eparator\w*|get\w+|to(?:String|Path)|exists|is\w+|can\w+|equals|hashCode",
        FILES,
    ),
}
_BY_MEMBER = {
    ("java/lang/System", "load"): NATIVE,
    ("java/lang/System", "loadLibrary"): NATIVE,
    ("java/lang/Runtime", "load"): NATIVE,
    ("java/lang/Runtime", "loadLibrary"): NATIVE,
    ("java/lang/Class", "getResource"): FILES,
    ("java/lang/Class", "getResourceAsStream"): FILES,
    ("java/lang/ClassLoader", "getResource"): FILES,
    ("java/lang/ClassLoader", "getResourceAsStream"): FILES,
    ("java/lang/ClassLoader", "getSystemResource"): FILES,
    ("java/lang/ClassLoader", "getSystemResourceAsStream"): FILES,
    # A loader does nothing until it is asked to.
    ("java/lang/Class", "getClassLoader"): None,
    ("java/lang/ClassLoader", "getSystemClassLoader"): None,
}
# The harmless classes in the packages of `_WAYS`.
_EXEMPT = re.compile(
    r"java/lang/reflect/(?:Array|Modifier|Type|ParameterizedType)|java/nio/file/Paths?|java/beans/PropertyChange\w+"
)
_TAKES_FILE = re.compile(r"Ljava/(?:io/File|nio/file/Path);.*\)")
# These open a file when they are given its name.
_WRITERS = ("java/io/PrintWriter", "java/io/PrintStream", "java/util/Formatter")


def way_out(symbol: Symbol) -> str | None:
    """What a member of the JDK lets code do beyond the JVM's rules, in words that follow "Your code"."""
    owner, name = symbol.owner, symbol.name
    if name == "<init>" and symbol.descriptor.startswith("(Ljava/io/FileDescriptor;"):
        return None
    if (owner, name) in _BY_MEMBER:
        return _BY_MEMBER[owner, name]
    if owner in _LIMITED:
        harmless, way = _LIMITED[owner]
        return None if re.fullmatch(harmless, name) else way
    outer = owner.partition("$")[0]
    if _EXEMPT.fullmatch(outer) or outer.endswith(("Exception", "Error")):
        return None
    takes_name = name == "<init>" and symbol.descriptor.startswith("(Ljava/lang/String;")
    if _TAKES_FILE.search(symbol.descriptor) or (owner in _WRITERS and takes_name):
        return FILES
    for pattern, way in _WAYS:
        if re.fullmatch(pattern, outer):
            return way
    return None if _HARMLESS.fullmatch(outer) else f"uses {outer.rpartition('/')[0].replace('/', '.')}"
