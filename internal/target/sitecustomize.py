"""Put on the PYTHONPATH of retrydrill's workers, for what no variable can do."""
import os
import sys

_HERE = os.path.dirname(os.path.abspath(__file__))


class _AfterImport:
    """Calls a function with a module, once that has been imported."""

    def __init__(self, name, change):
        self.name, self.change = name, change

    def find_spec(self, name, path=None, target=None):
        if name != self.name:
            return None
        import importlib.util

        sys.meta_path.remove(self)
        spec = importlib.util.find_spec(name)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            load = spec.loader.exec_module

            def load_and_change(module):
                load(module)
                if module.__name__ == name:
                    self.change(module)

            spec.loader.exec_module = load_and_change
        return spec


def _trust_the_harness(stripe):
    """The stripe package trusts only its own bundle of certificates."""
    stripe.ca_bundle_path = os.path.join(_HERE, "ca.pem")


sys.meta_path.insert(0, _AfterImport("stripe", _trust_the_harness))


class _RealTime:
    """The time module, with the time that the kernel stamps on files."""

    def __getattr__(self, name):
        import time

        return getattr(time, name)

    def time(self):
        import tempfile

        with tempfile.TemporaryFile() as new:
            return os.fstat(new.fileno()).st_ctime

    monotonic = time


# gunicorn kills a worker whose heartbeat, the stamp on a file, is older than its timeout. A jump in time would do that.
for _name in "gunicorn.arbiter", "gunicorn.workers.workertmp":
    sys.meta_path.insert(0, _AfterImport(_name, lambda module: setattr(module, "time", _RealTime())))

# This file hides any other sitecustomize, so that one is loaded in its place.
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _HERE]
_ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # noqa: F401
except ImportError:
    sys.modules["sitecustomize"] = _ours
