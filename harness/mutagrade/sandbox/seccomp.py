"""The system calls that confined code may not make, compiled for the kernel by libseccomp."""

import errno
import os
import signal
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal

from mutagrade.storage import cached, digest

# The launcher puts each child's own process id where this stands in the compiled filter.
OWN_PID = 0x5EC0FFEE
# An error number that nothing else gives, by which the drivers tell that a process was refused.
NO_PROCESSES = errno.EUSERS

_DENIED = """
    socket connect bind listen accept accept4 ptrace process_vm_readv process_vm_writev kcmp tkill
    setpgid setpriority ioprio_set sched_setparam sched_setscheduler sched_setattr
    sched_setaffinity migrate_pages move_pages chown fchown lchown fchownat setxattr lsetxattr
    fsetxattr removexattr lremovexattr fremovexattr truncate mknod mknodat mount umount2 pivot_root
    chroot unshare setns bpf perf_event_open userfaultfd keyctl add_key request_key shmget shmat
    shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl mq_open mq_unlink memfd_create
    inotify_init inotify_init1 fanotify_init name_to_handle_at open_by_handle_at syslog acct swapon
    swapoff reboot kexec_load kexec_file_load init_module finit_module delete_module quotactl
""".split()  # noqa: SIM905 (a list would take 70 lines)
# Honest code calls these through shutil.copy, and Landlock does not cover them.
_PRETENDED = ("chmod", "fchmod", "fchmodat", "utime", "utimes", "futimesat", "utimensat")
# Each call that sends a signal, and which of its arguments that is.
_SIGNALS = {"kill": 1, "tgkill": 2, "rt_sigqueueinfo": 1, "rt_tgsigqueueinfo": 2}
# From 424 on, all architectures share their numbers, and libseccomp may not know the names. Libraries
# fall back to older calls, so all are absent but close_range, faccessat2 and Landlock's own.
_NEWER = sorted(set(range(424, 500)) - {436, 439, 444, 445, 446})
_CLONE_THREAD = 0x10000
_CLONE_NEWUSER = 0x10000000

Layer = Literal["shared", "single", "forking", "signalling"]
# The error to answer with (None ends the process by SIGSYS), the call, and any conditions on its arguments.
Rule = tuple[Any, ...]


@cache
def program(layer: Layer) -> bytes:
    """A BPF filter. Raises OSError or RuntimeError where libseccomp is missing.

    A long filter takes the kernel a millisecond to load, so the launcher takes on the `shared` layer once.
    Each child adds a short one, with what the launcher itself must still be able to do.
    """
    key = digest(Path(__file__).read_bytes(), os.uname().machine, layer)
    return cached("seccomp", key, lambda: _compile(layer))


def _compile(layer: Layer) -> bytes:
    from concurrent.futures import ThreadPoolExecutor

    import pyseccomp

    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for number, call, *conditions in _shared() if layer == "shared" else _own(layer):
        action = pyseccomp.KILL_PROCESS if number is None else pyseccomp.ERRNO(number)
        rules.add_rule(action, call, *conditions)
    # A full disk cannot cut a pipe short, and some builds of Python, such as conda's, have no memfd_create.
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as source, ThreadPoolExecutor(1) as reader:
        with os.fdopen(writing, "wb") as sink:
            exported = reader.submit(source.read)
            rules.export_bpf(sink)
        return exported.result()


def _shared() -> Iterator[Rule]:
    yield from ((errno.EPERM, name) for name in _DENIED)
    yield from ((0, name) for name in _PRETENDED)
    yield from ((errno.ENOSYS, number) for number in _NEWER)
    yield errno.EOPNOTSUPP, "fallocate"
    # Before its version 3, Landlock lets O_TRUNC empty a file that is not opened for writing. The flags of
    # openat2 are out of a filter's sight, so that call is among the absent ones.
    for name, flags in (("open", 1), ("openat", 2)):
        for mode in (os.O_RDONLY, os.O_ACCMODE):
            yield errno.EACCES, name, _equal(flags, mode | os.O_TRUNC, mask=os.O_ACCMODE | os.O_TRUNC)
    yield errno.EPERM, "prlimit64", _other_than(0)
    # asyncio needs a stream pair. A datagram pair could be aimed at any address.
    yield errno.EPERM, "socketpair", _equal(1, 2, mask=2)
    # F_SETOWN, F_SETOWN_EX, FIOSETOWN and SIOCSPGRP send signals to other processes.
    yield from ((errno.EPERM, "fcntl", _equal(1, command)) for command in (8, 15))
    # The others are TIOCSTI, and the setters of a file's flags and attributes.
    for command in (0x8901, 0x8902, 0x5412, 0x40086602, 0x401C5820):
        yield errno.EPERM, "ioctl", _equal(1, command)


def _own(layer: Layer) -> Iterator[Rule]:
    if layer == "signalling":
        # A signal to a whole group would end the sender too, and pass for one from outside.
        yield errno.EPERM, "kill", _equal(0, 0)
        yield errno.EPERM, "kill", _equal(0, 1 << 31, mask=1 << 31)
    else:
        yield from ((errno.EPERM, name, _other_than(OWN_PID)) for name in _SIGNALS)
    # Code that sends itself SIGKILL dies of SIGSYS instead, so that a SIGKILL always comes from outside.
    for name, index in _SIGNALS.items():
        yield None, name, _equal(0, OWN_PID), _equal(index, signal.SIGKILL)
    # With a session of its own, or without PR_SET_PDEATHSIG, it could outlive the harness.
    yield errno.EPERM, "setsid"
    yield errno.EPERM, "prctl", _equal(0, 1)
    if layer != "single":
        yield errno.EPERM, "clone", _equal(0, _CLONE_NEWUSER, mask=_CLONE_NEWUSER)
    else:
        yield NO_PROCESSES, "clone", _equal(0, 0, mask=_CLONE_THREAD)
        yield from ((NO_PROCESSES, name) for name in ("fork", "vfork"))


def _equal(index: int, value: int, *, mask: int = 0xFFFFFFFF) -> object:
    """The kernel ignores the upper half of an int argument, so the filter must as well."""
    import pyseccomp

    return pyseccomp.Arg(index, pyseccomp.MASKED_EQ, mask, value)


def _other_than(pid: int) -> object:
    import pyseccomp

    return pyseccomp.Arg(0, pyseccomp.NE, pid)
