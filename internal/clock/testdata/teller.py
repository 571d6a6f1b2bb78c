"""Reads a number of seconds, waits for that long in the way that its argument names, and prints the time."""
import ctypes
import os
import select
import signal
import socket
import struct
import sys
import threading
import time

quiet, _peer = socket.socketpair()
libc = ctypes.CDLL(None)


def timespec(seconds, fraction=10**9):
    return struct.pack("qq", int(seconds), int(seconds % 1 * fraction))


def receive():
    try:
        quiet.recv(1)
    except (TimeoutError, BlockingIOError):
        pass


def by_select(seconds):
    assert select.select([quiet], [], [], seconds) == ([], [], [])


def by_poll(seconds):
    poll = select.poll()
    poll.register(quiet, select.POLLIN)
    assert poll.poll(seconds * 1000) == []


def by_socket(seconds):
    quiet.settimeout(seconds)
    receive()


def by_receive(seconds):
    quiet.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, timespec(seconds, 10**6))
    receive()


def by_asyncio(seconds):
    import asyncio
    asyncio.run(asyncio.sleep(seconds))


def by_timerfd(seconds, absolute=0):
    timer = libc.timerfd_create(time.CLOCK_MONOTONIC, 0)
    assert libc.timerfd_settime(timer, absolute, timespec(0) + timespec(seconds), None) == 0
    os.read(timer, 8)
    os.close(timer)


wait = {
    "sleep": time.sleep, "forked": time.sleep, "event": threading.Event().wait, "select": by_select, "poll": by_poll,
    "socket": by_socket, "receive": by_receive, "asyncio": by_asyncio, "timerfd": by_timerfd,
    "signal": lambda seconds: signal.sigtimedwait([signal.SIGUSR1], seconds),
    "deadline": lambda seconds: by_timerfd(time.monotonic() + seconds, 1),
}[sys.argv[1]]
if "nobody" in sys.argv:
    os.setuid(65534)
if "forked" in sys.argv and os.fork():
    sys.exit(os.wait()[1])
for line in sys.stdin:
    wait(float(line))
    print(int(time.time()))
