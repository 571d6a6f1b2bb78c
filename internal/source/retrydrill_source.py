"""Notes which line of the target's own code sends each HTTP request and each mail. note.go has the format.

It keeps no file open, starts no thread and reads its variables at each request, so a fork needs no care.
"""
import os
import sys

# Importing typing would slow down every start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, ModuleType
    from typing import Any, Awaitable, Callable, Dict, Optional, Tuple

    # It is given a socket or a library's stream, and returns the socket or the library's stand-in for it.
    SocketOf = Callable[[Any], Any]

_HERE = os.path.dirname(os.path.realpath(__file__))
_METHODS = (b"GET ", b"POST ", b"PUT ", b"PATCH ", b"DELETE ", b"HEAD ", b"OPTIONS ")
_MAIL = (b"MAIL FROM:", b"mail FROM:", b"mail from:")
_LIBRARIES = {"site-packages", "dist-packages", "node_modules", "__pypackages__"}
# The frames beyond these modules have only started an event loop, a server or a command, and say nothing about who sends.
_LAUNCHERS = {
    "asyncio.events", "asyncio.base_events", "asyncio.runners", "uvloop", "trio._core._run", "twisted.internet.base",
    "django.core.management", "celery.worker.worker", "gunicorn.arbiter", "socketserver", "multiprocessing.process",
}

_own_names: "Dict[Tuple[str, str], str]" = {}


def _starts_request(data: object) -> bool:
    if not isinstance(data, (bytes, bytearray, memoryview)):
        return False
    start = bytes(data[:10])
    if start.startswith(_METHODS):
        return bytes(data[:16384]).partition(b"\r\n")[0].endswith((b" HTTP/1.1", b" HTTP/1.0"))
    return start in _MAIL


def _own_name(path: str, root: str) -> str:
    """Returns a file's path from the root, or nothing if it is not the target's own code."""
    if not os.path.isabs(path) or not os.path.isfile(path):
        return ""
    path, root = os.path.realpath(path), os.path.join(os.path.realpath(root), "")
    if not path.startswith(root):
        return ""
    for folder in _HERE, os.path.dirname(os.__file__), sys.prefix, os.path.join(sys.prefix, "bin"):
        folder = os.path.join(os.path.realpath(folder), "")
        if path.startswith(folder) and not root.startswith(folder):
            return ""
    name = path[len(root):]
    return name if name.isprintable() and _LIBRARIES.isdisjoint(name.split("/")) else ""


def _source(frame: "Optional[FrameType]", root: str) -> str:
    """Describes the innermost frame of the target's own code, if there is one."""
    while frame is not None and frame.f_globals.get("__name__") not in _LAUNCHERS:
        code = frame.f_code
        key = code.co_filename, root
        if key not in _own_names:
            _own_names[key] = _own_name(*key)
        name = _own_names[key]
        if name:
            return "\t%s\t%d\t%s" % (name, frame.f_lineno, "" if code.co_name.startswith("<") else code.co_name)
        frame = frame.f_back
    return ""


def _note(sender: object, data: object, socket_of: "SocketOf") -> None:
    try:
        if not _starts_request(data):
            return
        notes, root = os.environ["RETRYDRILL_SOURCE_NOTES"], os.environ["RETRYDRILL_SOURCE_ROOT"]
        connection = socket_of(sender)
        note = "%d\t%d%s\n" % (connection.getsockname()[1], connection.getpeername()[1], _source(sys._getframe(), root))
        file = os.open(notes, os.O_WRONLY | os.O_APPEND)
        try:
            os.write(file, note.encode())
        finally:
            os.close(file)
    except Exception as error:
        if _is_from_signal_handler(error):
            raise


def _is_from_signal_handler(error: Exception) -> bool:
    """A handler may raise at any line, as Celery's time limit does. That error is the target's, and must reach it."""
    signals, trace = sys.modules.get("signal"), error.__traceback__
    if signals is None or isinstance(error, RecursionError):
        return False
    handlers = [getattr(signals.getsignal(number), "__code__", None) for number in range(1, signals.NSIG)]
    while trace is not None and trace.tb_frame.f_code not in handlers:
        trace = trace.tb_next
    return trace is not None


def _hide_frame(error: BaseException) -> None:
    """Takes the wrapper's frame out of the target's traceback."""
    if error.__traceback__ is not None:
        error.__traceback__ = error.__traceback__.tb_next


def _noting(send: "Callable[..., object]", socket_of: "SocketOf") -> "Callable[..., object]":
    def wrapper(self: object, *args: object, **named: object) -> object:
        _note(self, args[0] if args else named.get("data"), socket_of)
        try:
            return send(self, *args, **named)
        except BaseException as error:
            _hide_frame(error)
            raise

    return wrapper


def _noting_async(send: "Callable[..., Awaitable[object]]", socket_of: "SocketOf") -> "Callable[..., object]":
    async def wrapper(self: object, *args: object, **named: object) -> object:
        _note(self, args[0] if args else named.get("item"), socket_of)
        try:
            return await send(self, *args, **named)
        except BaseException as error:
            _hide_frame(error)
            raise

    return wrapper


def _hook(
    owner: str, methods: str, socket_of: "SocketOf", wrap: "Callable[[Any, SocketOf], object]" = _noting
) -> "Callable[[ModuleType], None]":
    """Returns a function that wraps some methods of one of a module's classes."""

    def change(module: "ModuleType") -> None:
        try:
            for name in methods.split():
                send = getattr(getattr(module, owner), name)
                wrapper = wrap(send, socket_of)
                for attribute in "__name__", "__qualname__", "__doc__":
                    setattr(wrapper, attribute, getattr(send, attribute))
                setattr(wrapper, "__wrapped__", send)
                setattr(getattr(module, owner), name, wrapper)
        except Exception:  # this version of the module is built differently
            pass

    return change


# HOOKS has what to do with each module once it is imported. The last three see a request before TLS hides it.
HOOKS = {
    "socket": _hook("socket", "send sendall", lambda own: own),
    "ssl": _hook("SSLSocket", "send write", lambda own: own),  # its sendall calls send
    "asyncio.sslproto": _hook("_SSLProtocolTransport", "write", lambda transport: transport.get_extra_info("socket")),
    "anyio.streams.tls": _hook(
        "TLSStream", "send", lambda stream: stream.extra(sys.modules["anyio.abc"].SocketAttribute.raw_socket), _noting_async
    ),
}
