"""Make `multiprocessing` work in the sandbox. Every Python process of a project's run imports this first.

Its locks and shared values live in /dev/shm, which all students would share, so here they live in the scratch
folder. Its pools have two workers on every machine, and start them by a fork, which needs no socket.
"""

import os
import sys
from typing import Any


class _OnImport:
    """Adjusts multiprocessing when it is imported, as most processes never import it."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "multiprocessing.synchronize":
            _keep_semaphores_in_files()
        elif name == "multiprocessing.sharedctypes":
            __import__("multiprocessing.heap").heap.Arena._dir_candidates = []
        elif name.startswith("multiprocessing.") and hasattr(sys.modules["multiprocessing"], "Process"):
            context = sys.modules["multiprocessing.context"]
            context._default_context._default_context = context._concrete_contexts["fork"]


def _keep_semaphores_in_files() -> None:
    import contextlib
    import ctypes
    import mmap
    import tempfile

    native: Any = __import__("_multiprocessing")
    plain = native.SemLock

    def file_of(name: str) -> str:
        return os.path.join(tempfile.gettempdir(), name.strip("/"))  # noqa: PTH118

    def unlink(name: str) -> None:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(file_of(name))  # noqa: PTH108

    def mapped(name: str, flags: int) -> int:
        descriptor = os.open(file_of(name), os.O_RDWR | flags, 0o600)
        os.ftruncate(descriptor, mmap.PAGESIZE)
        libc = ctypes.CDLL(None)
        libc.mmap.restype = ctypes.c_void_p
        # Python's own mmap would keep a descriptor open for each lock.
        size, both = ctypes.c_size_t(mmap.PAGESIZE), mmap.PROT_READ | mmap.PROT_WRITE
        address: int = libc.mmap(None, size, both, mmap.MAP_SHARED, descriptor, ctypes.c_long(0))
        os.close(descriptor)
        return address

    class SemLock(plain):  # type: ignore[misc,valid-type]
        name: str | None = None

        def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlinked: bool) -> Any:
            address = mapped(name, os.O_CREAT | os.O_EXCL)
            ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
            lock = super()._rebuild(address, kind, maxvalue, None)
            if unlinked:
                unlink(name)
            else:
                lock.name = name
            return lock

        @classmethod
        def _rebuild(cls, handle: int, kind: int, maxvalue: int, name: str) -> Any:
            lock = super()._rebuild(mapped(name, 0), kind, maxvalue, None)
            lock.name = name
            return lock

    native.SemLock, native.sem_unlink = SemLock, unlink


if sys.platform == "linux":
    sys.meta_path.insert(0, _OnImport())
    os.cpu_count = lambda: 2
    if sys.version_info >= (3, 13):
        os.process_cpu_count = os.cpu_count
