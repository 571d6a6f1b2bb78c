"""Asks the harness how a Python program is to start. pool.go tells the whole story.

It runs at every start, so it imports only what the interpreter has built in.
"""
import marshal
import os
import sys

import _signal  # type: ignore[import]
import _socket

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import List

_HERE = os.path.dirname(os.path.abspath(__file__))


def connect() -> "_socket.socket":
    """Connects to the harness."""
    harness, folder = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET), os.open(_HERE, os.O_PATH)
    try:
        harness.connect("/proc/self/fd/%d/warm" % folder)
    except OSError:
        harness.close()
        raise
    finally:
        os.close(folder)
    return harness


def begin() -> None:
    """Returns in the process that is to run the program. That is this one, or a fork of a template."""
    if "RETRYDRILL_TEMPLATE" in os.environ:
        try:
            import retrydrill_template

            return retrydrill_template.serve(connect)
        except BaseException:  # a template must never go on to run the program
            os._exit(1)
    # Only a program that the harness's shell has started can be replaced, since nothing else knows its process id.
    if sys.version_info < (3, 9) or os.getpgrp() not in (os.getpid(), os.getppid()) or sys.argv[0] in ("", "-"):
        return None
    files = os.listdir("/proc/self/fd")
    harness = connect()
    try:
        harness.send(b"start %d %d %s" % (os.getpid(), len(sys.argv) - 1, os.fsencode(sys.executable)))
        answer = harness.recv(8192)
        if answer.startswith(b"/"):
            import retrydrill_imports

            retrydrill_imports.note_in(answer)
        elif answer:
            _hand_over(harness, files)
    finally:
        harness.close()
    return None


def _hand_over(template: "_socket.socket", opened: "List[str]") -> None:
    """Lets a fork take this process's place, and ends as that does. It returns if the fork declines."""
    mask = os.umask(0)
    os.umask(mask)
    network = os.open("/proc/self/ns/net", os.O_RDONLY)
    files = b"".join(fd.to_bytes(4, sys.byteorder) for fd in (0, 1, 2, network))
    # Signals go to the whole group, and so reach the fork by themselves.
    blocked = _signal.pthread_sigmask(_signal.SIG_BLOCK, _signal.valid_signals())
    try:
        request = marshal.dumps((os.getpid(), sys.argv, dict(os.environb), mask, opened))
        template.sendmsg([request], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, files)])
        if template.recv(32) != b"started":
            return
        try:
            for fd in 0, 1, 2:
                os.close(fd)
            code = int(template.recv(32) or -_signal.SIGKILL)
            if code >= 0:
                os._exit(code)
            if -code != _signal.SIGKILL:
                _signal.signal(-code, _signal.SIG_DFL)
                _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [-code])
                os.kill(os.getpid(), -code)
        finally:
            os.kill(os.getpid(), _signal.SIGKILL)
    finally:
        os.close(network)
        _signal.pthread_sigmask(_signal.SIG_SETMASK, blocked)
