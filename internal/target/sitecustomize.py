"""Put on the PYTHONPATH of retrydrill's workers, for two things that no variable can do."""
import os
import sys

_HERE = os.path.dirname(os.path.abspath(__file__))


class _TrustTheHarness:
    """The stripe package trusts only its own bundle of certificates."""

    def find_spec(self, name, path=None, target=None):
        if name != "stripe":
            return None
        import importlib.util

        sys.meta_path.remove(self)
        spec = importlib.util.find_spec(name)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            load = spec.loader.exec_module

            def load_and_trust(module):
                load(module)
                if module.__name__ == name:
                    module.ca_bundle_path = os.path.join(_HERE, "ca.pem")

            spec.loader.exec_module = load_and_trust
        return spec


sys.meta_path.insert(0, _TrustTheHarness())

if "FAKETIME_TIMESTAMP_FILE" in os.environ:
    # libfaketime 0.9.10 fails the absolute monotonic sleep that time.sleep uses from Python 3.11 on.
    import select
    import time

    class _Sleep:  # not a function, so that it stays unbound as a class attribute, like the built-in
        def __call__(self, seconds):
            select.select([], [], [], seconds)

    time.sleep = _Sleep()

# This file hides any other sitecustomize, so that one is loaded in its place.
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _HERE]
_ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize  # noqa: F401
except ImportError:
    sys.modules["sitecustomize"] = _ours
