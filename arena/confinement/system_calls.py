"""The system calls of a confined process. Landlock judges those that open or change a path.

It is a list of what is allowed, so a call that a later kernel adds is denied. The list also covers
what Landlock's early versions leave open: signals, sockets and truncation.
"""

import errno
import fcntl
import os
import socket
import termios
from contextlib import suppress

from seccompy import Action, ArgCmp, CmpOp, Filter, FilterFlag, syscall_nr

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range
    dup dup2 dup3 pipe pipe2 sendfile splice tee copy_file_range fsync fdatasync fadvise64 flock
    ftruncate creat memfd_create umask
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat mknod mknodat
    rename renameat renameat2 link linkat symlink symlinkat
    brk mmap munmap mremap mprotect madvise mincore msync mlock munlock membarrier
    mbind get_mempolicy set_mempolicy pkey_alloc pkey_free pkey_mprotect map_shadow_stack
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 signalfd signalfd4 futex futex_waitv
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times alarm pause
    getitimer setitimer timer_create timer_settime timer_gettime timer_getoverrun timer_delete
    timerfd_create timerfd_settime timerfd_gettime
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall
    fork vfork execve execveat exit exit_group wait4 waitid pidfd_open
    arch_prctl prctl rseq set_tid_address set_robust_list
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getgroups getresuid getresgid
    setuid setgid setresuid setresgid
    getrlimit setrlimit getrusage getpriority getcpu getrandom uname sysinfo
    sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_min sched_get_priority_max
    recvfrom recvmsg recvmmsg shutdown getsockname getpeername getsockopt setsockopt
"""
# These fail as forbidden. Any other fails as unknown, so that a library tries an older call.
# Without setsid and setpgid, killing the process's group ends all that it has started.
_FORBIDDEN = """
    open openat truncate chmod fchmod fchmodat chown fchown lchown fchownat
    utime utimes utimensat futimesat setxattr lsetxattr fsetxattr
    socket socketpair connect bind listen accept accept4 sendto sendmsg sendmmsg
    kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo ptrace process_vm_readv process_vm_writev
    clone setsid setpgid prlimit64 setpriority sched_setaffinity sched_setscheduler fcntl
"""
_SIGNALS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
_MODE_CHANGES = ("chmod", "fchmod", "fchmodat")

# Not F_SETOWN and FIOSETOWN, which have the kernel signal another process.
_FILE_CONTROLS = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL),
    *(fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW),
)
_DEVICE_CONTROLS = (termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX)
_CLONE_NEW_NAMESPACES = 0x7E020000
_CLONE_PARENT = 0x8000
_SECCOMP_GET_NOTIF_SIZES = 3
_SOCKET_TYPE = 0xF  # the other bits are flags
_INT = 0xFFFFFFFF  # the kernel ignores the high bits of an int, and so must a rule


def _bits(argument: int, mask: int, value: int) -> ArgCmp:
    return ArgCmp(argument, CmpOp.MASKED_EQ, value, mask)


def _equals(argument: int, value: int) -> ArgCmp:
    return _bits(argument, _INT, value)


def _native(*names: str) -> list[int]:
    """The numbers of those calls that this processor has. ARM lacks the oldest."""
    numbers = []
    for name in names:
        with suppress(ValueError):
            numbers.append(syscall_nr(name))
    return numbers


def system_call_filter(*, signals_are_scoped: bool, has_port: bool, supervised: bool) -> Filter:
    """The filter for this process. Of the rules for a call, the first that matches decides."""
    flags = FilterFlag.NEW_LISTENER if supervised else FilterFlag.NONE
    calls = Filter(Action.ERRNO | errno.ENOSYS, flags=flags)
    for call in _native(*_ALLOWED.split()):
        calls.allow(call)
    _allow_files(calls)
    _allow_own_processes(calls, signals_are_scoped)
    _allow_socket_pairs(calls)
    if supervised:
        calls.allow("seccomp", args=[_equals(0, _SECCOMP_GET_NOTIF_SIZES)])  # for the listener
        for call in _native(*_MODE_CHANGES):
            calls.notify(call)
    if supervised and has_port:
        _allow_supervised_connection(calls)
    for call in _native(*_FORBIDDEN.split()):
        calls.errno(call, errno.EPERM)
    return calls


def _allow_files(calls: Filter) -> None:
    # Before its version 3, Landlock lets a file that is opened only to read be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        for call in _native(name):
            calls.allow(call, args=[_bits(flags, os.O_ACCMODE | os.O_TRUNC, os.O_RDONLY)])
            calls.allow(call, args=[_bits(flags, os.O_ACCMODE, os.O_WRONLY)])
            calls.allow(call, args=[_bits(flags, os.O_ACCMODE, os.O_RDWR)])
    for command in _FILE_CONTROLS:
        calls.allow("fcntl", args=[_equals(1, command)])
    for request in _DEVICE_CONTROLS:
        calls.allow("ioctl", args=[_equals(1, request)])
    calls.errno("ioctl", errno.ENOTTY)


def _allow_own_processes(calls: Filter, signals_are_scoped: bool) -> None:
    calls.allow("clone", args=[_bits(0, _CLONE_NEW_NAMESPACES | _CLONE_PARENT, 0)])
    for call in _SIGNALS:
        calls.allow(call, args=None if signals_are_scoped else [_equals(0, os.getpid())])
    for itself in (0, os.getpid()):
        calls.allow("prlimit64", args=[_equals(0, itself)])
        calls.allow("sched_setaffinity", args=[_equals(0, itself)])
        calls.allow("setpriority", args=[_equals(0, os.PRIO_PROCESS), _equals(1, itself)])


def _allow_socket_pairs(calls: Filter) -> None:
    """An event loop needs a pair. A pair of datagram sockets could send to any named socket."""
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        calls.allow("socketpair", args=[_equals(0, socket.AF_UNIX), _bits(1, _SOCKET_TYPE, kind)])
    # MSG_FASTOPEN connects without a call of `connect`.
    for call, flags in (("sendto", 3), ("sendmsg", 2), ("sendmmsg", 3)):
        calls.allow(call, args=[_bits(flags, socket.MSG_FASTOPEN, 0)])


def _allow_supervised_connection(calls: Filter) -> None:
    stream = [_equals(0, socket.AF_INET), _bits(1, _SOCKET_TYPE, socket.SOCK_STREAM)]
    for protocol in (0, socket.IPPROTO_TCP):
        calls.allow("socket", args=[*stream, _equals(2, protocol)])
    calls.errno("socket", errno.EAFNOSUPPORT, args=[_equals(0, socket.AF_INET6)])  # use IPv4
    calls.notify("connect")
