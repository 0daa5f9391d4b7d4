"""The system calls that confined code may not make, compiled for the kernel by libseccomp."""

import errno
import os
import tempfile
from functools import cache

from mutagrade.storage import cached, digest

# The launcher puts each child's own process id where this stands in the compiled filter.
OWN_PID = 0x5EC0FFEE
# An error number that nothing else gives, by which the drivers tell that a process was refused.
NO_PROCESSES = errno.EUSERS

_DENIED = """
    socket connect bind listen accept accept4 ptrace process_vm_readv process_vm_writev kcmp tkill
    setsid setpgid setpriority ioprio_set sched_setparam sched_setscheduler sched_setattr
    sched_setaffinity migrate_pages move_pages chown fchown lchown fchownat setxattr lsetxattr
    fsetxattr removexattr lremovexattr fremovexattr truncate mknod mknodat mount umount2 pivot_root
    chroot unshare setns bpf perf_event_open userfaultfd keyctl add_key request_key shmget shmat
    shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl mq_open mq_unlink memfd_create
    inotify_init inotify_init1 fanotify_init name_to_handle_at open_by_handle_at syslog acct swapon
    swapoff reboot kexec_load kexec_file_load init_module finit_module delete_module quotactl
""".split()  # noqa: SIM905 (a list would take 70 lines)
# Honest code calls these through shutil.copy, and Landlock does not cover them.
_PRETENDED = ("chmod", "fchmod", "fchmodat", "utime", "utimes", "futimesat", "utimensat")
_SIGNALS = ("kill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
# From 424 on, all architectures share their numbers, and libseccomp may not know the names. Libraries
# fall back to older calls, so all are absent but close_range, openat2 and faccessat2.
_NEWER = sorted(set(range(424, 500)) - {436, 437, 439})
_CLONE_THREAD = 0x10000
_LOW_32 = 0xFFFFFFFF


@cache
def program(*, processes: bool) -> bytes:
    """The BPF filter. Raises OSError or RuntimeError where libseccomp is missing."""
    with open(__file__, "rb") as source:  # noqa: PTH123
        key = digest(source.read(), os.uname().machine, str(processes))
    return cached("seccomp", key, lambda: _compile(processes))


def _compile(processes: bool) -> bytes:
    import pyseccomp as lib

    rules = lib.SyscallFilter(lib.ALLOW)
    refuse = lib.ERRNO(errno.EPERM)

    def equal(index: int, value: int, mask: int = _LOW_32) -> object:
        # The kernel ignores the upper half of an int argument, so the filter must as well.
        return lib.Arg(index, lib.MASKED_EQ, mask, value)

    for name in _DENIED:
        rules.add_rule(refuse, name)
    for name in _PRETENDED:
        rules.add_rule(lib.ERRNO(0), name)
    for name in _SIGNALS:
        rules.add_rule(refuse, name, lib.Arg(0, lib.NE, OWN_PID))
    for number in _NEWER:
        rules.add_rule(lib.ERRNO(errno.ENOSYS), number)
    rules.add_rule(lib.ERRNO(errno.EOPNOTSUPP), "fallocate")
    rules.add_rule(refuse, "prlimit64", lib.Arg(0, lib.NE, 0))
    # asyncio needs a stream pair. A datagram pair could be aimed at any address.
    rules.add_rule(refuse, "socketpair", equal(1, 2, 2))
    # F_SETOWN, F_SETOWN_EX, FIOSETOWN and SIOCSPGRP send signals to other processes.
    for command in (8, 15):
        rules.add_rule(refuse, "fcntl", equal(1, command))
    # The others are TIOCSTI, and the setters of a file's flags and attributes.
    for command in (0x8901, 0x8902, 0x5412, 0x40086602, 0x401C5820):
        rules.add_rule(refuse, "ioctl", equal(1, command))
    # PR_SET_PDEATHSIG would let it outlive the harness.
    rules.add_rule(refuse, "prctl", equal(0, 1))
    if processes:
        # CLONE_NEWUSER would give it capabilities in a namespace of its own.
        rules.add_rule(refuse, "clone", equal(0, 0x10000000, 0x10000000))
    else:
        rules.add_rule(lib.ERRNO(NO_PROCESSES), "clone", equal(0, 0, _CLONE_THREAD))
        for name in ("fork", "vfork"):
            rules.add_rule(lib.ERRNO(NO_PROCESSES), name)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
