"""Put on the PYTHONPATH of retrydrill's workers, for what no variable can do."""
import os
import sys

# Importing typing would slow down every start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Callable, Optional, Sequence

_HERE = os.path.dirname(os.path.abspath(__file__))


class _AfterImport:
    """Calls a function with a module, once that has been imported."""

    def __init__(self, name: str, change: "Callable[[ModuleType], None]") -> None:
        self.name, self.change = name, change

    def find_spec(self, name: str, path: "Optional[Sequence[str]]" = None, target: "Optional[ModuleType]" = None) -> "Optional[ModuleSpec]":
        if name != self.name:
            return None
        # Another thread may be going through the list, and would skip a finder if this one left it.
        self.name = ""
        specs = (finder.find_spec(name, path, target) for finder in sys.meta_path if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is not None and spec.loader is not None and hasattr(spec.loader, "exec_module"):
            load = spec.loader.exec_module

            def load_and_change(module: "ModuleType") -> None:
                load(module)
                if module.__name__ == name:
                    self.change(module)

            setattr(spec.loader, "exec_module", load_and_change)
        return spec


def _trust_the_harness(stripe: "ModuleType") -> None:
    """The stripe package trusts only its own bundle of certificates."""
    setattr(stripe, "ca_bundle_path", os.path.join(_HERE, "ca.pem"))


sys.meta_path.insert(0, _AfterImport("stripe", _trust_the_harness))


class _RealTime:
    """The time module, with the time that the kernel stamps on files."""

    def __getattr__(self, name: str) -> object:
        import time

        return getattr(time, name)

    def time(self) -> float:
        import tempfile

        with tempfile.TemporaryFile() as new:
            return os.fstat(new.fileno()).st_ctime

    monotonic = time


# gunicorn kills a worker whose heartbeat, the stamp on a file, is older than its timeout. A jump in time would do that.
for _name in "gunicorn.arbiter", "gunicorn.workers.workertmp":
    sys.meta_path.insert(0, _AfterImport(_name, lambda module: setattr(module, "time", _RealTime())))

try:
    import retrydrill_source

    for _name, _change in retrydrill_source.HOOKS.items():
        if _name in sys.modules:  # a .pth file has imported it
            _change(sys.modules[_name])
        else:
            sys.meta_path.insert(0, _AfterImport(_name, _change))
except Exception:  # the target then runs as well, and its requests have no source
    pass

try:
    import retrydrill_warm

    retrydrill_warm.begin()
except Exception:  # the program then starts cold
    pass

# This file hides any other sitecustomize, so that one is loaded in its place.
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _HERE]
_ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # noqa: F401
except ImportError:
    sys.modules["sitecustomize"] = _ours
