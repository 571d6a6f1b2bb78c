"""Notes what a program imports, for its templates. Each note is a line with a kind, a name and a value."""
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Callable, Dict, List, Set

_STANDARD = os.path.dirname(os.__file__) + "/"
_PLAIN = {"str", "bytes", "int", "float", "bool", "NoneType", "datetime", "date", "UUID"}
_published: "Dict[str, Set[str]]" = {}


def around_imports(before: "Callable[[ModuleSpec], None]", after: "Callable[[ModuleSpec, ModuleType], None]") -> "Callable[[], None]":
    """Has two functions called around the code of each module that is imported. It returns what ends that."""
    machinery = sys.modules["_frozen_importlib"]
    load: "Callable[[ModuleSpec], ModuleType]" = machinery._load_unlocked

    def load_between(spec: "ModuleSpec") -> "ModuleType":
        before(spec)
        module = load(spec)
        after(spec, module)
        return module

    setattr(machinery, "_load_unlocked", load_between)
    return lambda: setattr(machinery, "_load_unlocked", load)


def _is_standard(origin: str) -> bool:
    return "/" not in origin or (origin.startswith(_STANDARD) and "-packages/" not in origin)


def _is_library(origin: str) -> bool:
    """A program's own package may be installed too. It then comes from a folder or a URL, and not from an index or the system."""
    folder, found, path = origin.rpartition("-packages/")
    if not found or folder.startswith("/usr/lib/"):
        return bool(found) or _is_standard(origin)
    folder += found
    if folder not in _published:
        _published[folder] = set()
        for info in os.listdir(folder):
            if os.path.isfile(folder + info + "/RECORD") and not os.path.exists(folder + info + "/direct_url.json"):
                with open(folder + info + "/RECORD", "rb") as record:
                    _published[folder].update(os.fsdecode(line).split(",")[0] for line in record)
    return path in _published[folder]


def values_of(spec: "ModuleSpec", module: "ModuleType") -> str:
    """Sums up the plain values that a module and its classes have just been given.

    They differ in a template if the module has taken the time, a random number, or a setting that the program made before.
    The standard library keeps such values only for its own use.
    """
    if _is_standard(spec.origin or ""):
        return ""
    own = object.__getattribute__(module, "__dict__")
    classes = [vars(value) for value in own.values() if type(value) is type and vars(value).get("__module__") == spec.name]
    plain = [(name, value) for scope in (own, *classes) for name, value in scope.items() if type(value).__name__ in _PLAIN and name[:2] != "__"]
    return str(int.from_bytes(ascii(sorted(map(ascii, plain))).encode(), "big") % (2**61 - 1))


def note_in(path: bytes) -> None:
    """Notes each import from now on, and what the program has changed before it."""
    variables, folder = dict(os.environb), os.getcwd()

    def write(notes: "Callable[[], List[str]]") -> None:
        try:
            text = os.fsencode("".join(note + "\n" for note in notes()))
            file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
            os.write(file, text)
            os.close(file)
        except Exception:  # as in a program that has dropped root; a template loads no module that lacks its notes
            pass

    def describe(spec: "ModuleSpec") -> "List[str]":
        nonlocal variables
        earlier, variables = variables, dict(getattr(os.environ, "_data"))
        notes = [] if variables == earlier else ["variable\t%s\t" % os.fsdecode(name) for name, _ in variables.items() ^ earlier.items()]
        # gevent and its like replace these, and must do so before any library has taken them.
        if any(type(function) is not type(len) for function in (time.sleep, time.time, os.fork)):
            notes.append("patched\t\t")
        if spec.origin:
            notes.append("%s\t%s\t%s" % ("library" if _is_library(spec.origin) else "own", spec.name, spec.origin))
            if os.getcwd() != folder and not _is_standard(spec.origin):  # it may read a file there
                notes.append("unfit\t%s\t" % spec.name)
        return notes

    around_imports(
        lambda spec: write(lambda: describe(spec)),
        lambda spec, module: write(lambda: ["values\t%s\t%s" % (spec.name, values_of(spec, module))]),
    )
