"""Loads the libraries that a program was seen to import, and then forks itself for each start. pool.go tells the whole story."""
import atexit
import ctypes
import gc
import importlib.util
import marshal
import os
import resource
import select
import struct
import sys

import _socket

import retrydrill_imports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Callable, Dict, Iterator, List, Set, Tuple

# The interpreter and the C library read these as they start, and no module shows that.
_READ_AT_START = (b"PYTHON", b"LD_", b"LC_", b"LANG", b"TZ", b"OPENSSL", b"MALLOC", b"GLIBC")
_MOST_PASSES = 6


class _Touched(BaseException):
    """Ends the import of a library that depends on the trial, or on the program's own code."""


class _Watch:
    """Stands in for the variables and the arguments while libraries are loaded."""

    def __init__(self, varying: "Set[bytes]", refused: "Set[str]", values: "Dict[str, str]") -> None:
        self.touched, self.refused, self.values = False, refused, values
        self.read: "Set[bytes]" = set()
        watch = self

        class Variables(dict):  # type: ignore[type-arg]
            def __getitem__(self, name: bytes) -> object:
                if name in varying or name.startswith(b"DRILL_"):
                    watch.touch()
                watch.read.add(name)
                return super().__getitem__(name)

            def __iter__(self) -> "Iterator[bytes]":
                raise watch.touch()

            def __setitem__(self, name: bytes, value: bytes) -> None:
                watch.touch()

        class Arguments(list):  # type: ignore[type-arg]
            def __getitem__(self, index: object) -> object:  # type: ignore[override]
                return super().__getitem__(0) if index == 0 else watch.touch()

            def __iter__(self) -> "Iterator[str]":
                raise watch.touch()

        self.variables, self.arguments = getattr(os.environ, "_data"), sys.argv
        self._show(Variables(self.variables), Arguments(sys.argv))
        sys.meta_path.insert(0, self)
        self.end_comparing = retrydrill_imports.around_imports(lambda spec: None, self._compare)

    @staticmethod
    def _show(variables: "Dict[bytes, bytes]", arguments: "List[str]") -> None:
        setattr(os.environ, "_data", variables)
        setattr(os.environb, "_data", variables)
        sys.argv = arguments

    def touch(self) -> BaseException:
        self.touched = True
        raise _Touched

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in self.refused:
            self.touch()

    def _compare(self, spec: "ModuleSpec", module: "ModuleType") -> None:
        values = retrydrill_imports.values_of(spec, module)
        if values != self.values.get(spec.name, values):
            self.refused.add(spec.name)
            self.touch()

    def end(self) -> None:
        self.end_comparing()
        sys.meta_path.remove(self)
        self._show(self.variables, self.arguments)


def _holdings() -> "Tuple[int, int]":
    """Counts threads and open files. A fork would lose the first, and share the second."""
    return len(os.listdir("/proc/self/task")), len(os.listdir("/proc/self/fd"))


def _load(names: "List[str]", watch: _Watch) -> "List[str]":
    """Imports libraries. It refuses those that a template cannot have, and returns a note for each that is missing."""
    notes, holdings = [], _holdings()
    for name in names:
        if name in sys.modules:
            continue
        watch.touched, missing = False, False
        try:
            __import__(name)
        except ImportError:  # it does so in the program too, so a library that tries it is fit
            missing = True
        except BaseException:
            watch.touched = True
        before, holdings = holdings, _holdings()
        if watch.touched or holdings != before:
            watch.refused.add(name)
        elif missing:
            notes.append("missing\t%s\t\n" % name)
    return notes


def _preload(path: str, varying: "Set[bytes]") -> "Set[bytes]":
    """Returns in a process that has loaded every fit library and tried no other, with the variables that those have read.

    A failed import leaves traces, so each pass is made in a fork. The unfit are added to the file, for the next pass and template.
    """
    for _ in range(_MOST_PASSES):
        with open(path, "rb") as file:
            notes = [os.fsdecode(line[:-1]).split("\t") for line in file]
        if any(kind == "patched" for kind, _, _ in notes):
            break
        refused = {name for kind, name, _ in notes if kind in ("own", "unfit")}
        origins = {name: origin for kind, name, origin in notes if kind in ("own", "library") and name != "sitecustomize"}
        varying |= {os.fsencode(name) for kind, name, _ in notes if kind == "variable"}
        child = os.fork()
        if child:
            if os.waitpid(child, 0)[1] != 0:
                break
            continue
        values = {name: value for kind, name, value in notes if kind == "values"}
        watch = _Watch(varying, refused, values)
        untried = refused | {name for kind, name, _ in notes if kind == "missing"}
        known = set(refused)
        unfit = _load([name for name in origins if name in values and name not in untried], watch)
        unfit += ["unfit\t%s\t\n" % name for name in refused - known]
        watch.end()
        if unfit:
            with open(path, "ab") as more:
                more.write(os.fsencode("".join(unfit)))
            os._exit(0)
        # The program has a module of its own under a library's name, or changes where libraries are found.
        if any(name in sys.modules and _origin(name) not in (origin, None) for name, origin in origins.items()):
            break
        for name in origins:
            _keep_findable(name)
        return watch.read
    os._exit(1)


def _keep_findable(name: str) -> None:
    """A package may put a stand-in without a spec in its place, as Celery does. Looking for it, as python -m does, would then fail."""
    if name in sys.modules and getattr(sys.modules[name], "__spec__", None) is None:
        module = sys.modules.pop(name)
        module.__spec__ = importlib.util.find_spec(name)
        sys.modules[name] = module


def _origin(name: str) -> object:
    module = sys.modules[name]
    spec = getattr(module, "__dict__", {}).get("__spec__")
    return spec.origin if spec is not None and spec.name == name else None


def _receive(connection: "_socket.socket") -> "Tuple[bytes, List[int]]":
    data, rights, _, _ = connection.recvmsg(1 << 18, _socket.CMSG_SPACE(16), _socket.MSG_CMSG_CLOEXEC)
    return data, [fd for _, _, files in rights for fd, in struct.iter_unpack("i", files)]


def serve(connect: "Callable[[], _socket.socket]") -> None:
    """Returns only in a fork that has taken a program's place."""
    number, path, varying = os.environ.pop("RETRYDRILL_TEMPLATE").split("\t")
    del os.environ["RETRYDRILL_ROOM"]
    inherited = os.listdir("/proc/self/fd")
    gc.disable()
    read = _preload(path, set(os.fsencode(varying).split()))
    gc.freeze()  # or each collection in a fork would copy all pages
    gc.enable()
    atexit.register(gc.unfreeze)  # or the globals of the main module would never be finalized, nor its files flushed
    harness = connect()
    harness.send(b"template " + number.encode())
    # forks has the id of each that lives and its program's connection, by a file that is readable once it has ended.
    forks: "Dict[int, Tuple[int, _socket.socket]]" = {}
    while True:
        for ready in select.select([harness.fileno(), *forks], [], [])[0]:
            if ready in forks:
                _report(*forks.pop(ready))
                os.close(ready)
                continue
            rules, files = _receive(harness)
            program, adopter = (_socket.socket(fileno=fd) for fd in files)  # fails once the harness has gone
            program.setblocking(True)
            child = os.fork()
            if child == 0:
                for ended, (_, other) in forks.items():
                    os.close(ended)
                    other.close()
                harness.close()
                return _become(program, adopter, rules, read, inherited)
            adopter.close()
            forks[os.pidfd_open(child)] = child, program


def _report(child: int, program: "_socket.socket") -> None:
    try:
        program.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    except OSError:  # it was killed with the fork
        pass
    program.close()


def _identity(pid: object) -> "List[object]":
    with open("/proc/%s/status" % pid) as status:
        owners = [line for line in status if line.startswith(("Uid:", "Gid:", "Groups:"))]
    return [owners, *(os.readlink("/proc/%s/%s" % (pid, name)) for name in ("ns/mnt", "ns/user", "root", "cwd"))]


def _become(program: "_socket.socket", adopter: "_socket.socket", rules: bytes, read: "Set[bytes]", inherited: "List[str]") -> None:
    """Takes over all that a process has from its parent. After any error the fork ends, and the program starts cold."""
    program.send(b"warm")
    message, files = _receive(program)
    pid, arguments, variables, mask, opened = marshal.loads(message)
    differing = {name for name, _ in variables.items() ^ dict(os.environb).items()}
    if any(name in read or name.startswith(_READ_AT_START) for name in differing) or _identity(pid) != _identity("self") or opened != inherited:
        os._exit(1)
    os.setpgid(0, os.getpgid(pid))
    os.umask(mask)
    os.setpriority(os.PRIO_PROCESS, 0, os.getpriority(os.PRIO_PROCESS, pid))
    for limit in range(16):
        resource.setrlimit(limit, resource.prlimit(pid, limit))
    sys.argv[:] = arguments
    with open("/proc/%d/comm" % pid, "rb") as name, open("/proc/self/comm", "wb") as own:
        own.write(name.read()[:-1])
    _set_variables(variables)
    _enter_sandbox(files.pop(), rules, adopter)
    for fd, file in enumerate(files):
        os.dup2(file, fd)
        os.close(file)
    program.send(b"started")
    program.close()
    adopter.close()


def _set_variables(variables: "Dict[bytes, bytes]") -> None:
    """Also writes them where /proc shows them, since the harness knows a daemon by those."""
    os.environb.clear()
    os.environb.update(variables)
    with open("/proc/self/stat") as stat:
        start, end = map(int, stat.read().rpartition(")")[2].split()[47:49])
    text = b"".join(name + b"=" + value + b"\0" for name, value in variables.items())
    if len(text) > end - start:
        os._exit(1)
    ctypes.memmove(start, text.ljust(end - start, b"\0"), end - start)


def _enter_sandbox(network: int, rules: bytes, adopter: "_socket.socket") -> None:
    libc = ctypes.CDLL(None, use_errno=True)

    def call(name: str, *arguments: object) -> int:
        result: int = getattr(libc, name)(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
        if result < 0:
            raise OSError(ctypes.get_errno(), name)
        return result

    new_network, no_new_privileges, capabilities_3, set_filter, listen_as_the_harness_does = 0x40000000, 38, 0x20080522, 1, 0x1C
    call("setns", network, new_network)
    os.close(network)
    if os.geteuid() != 0:
        call("capset", struct.pack("Ii", capabilities_3, 0), bytes(24))
    call("prctl", no_new_privileges, 1, 0, 0, 0)
    instructions = ctypes.create_string_buffer(rules)
    seccomp = {"x86_64": 317, "aarch64": 277}[os.uname().machine]
    listener = call("syscall", seccomp, set_filter, listen_as_the_harness_does, struct.pack("HP", len(rules) // 8, ctypes.addressof(instructions)))
    adopter.sendmsg([b"%d" % os.getpid()], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack("i", listener))])
    os.close(listener)
    if adopter.recv(32) != b"adopted":
        os._exit(1)
