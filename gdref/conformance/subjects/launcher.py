"""The script that starts host.py: `launcher.py ADAPTER.py FOLDER [SUBMISSION SECONDS]`.

It imports gdref/conformance under a private name, without importing gdref itself. That way
`import gdref` in an adapter finds the user's own copy.
"""

import sys
from importlib import import_module
from os.path import dirname, realpath
from types import ModuleType

HERE = dirname(realpath(__file__))
PRIVATE_NAME = "gdref_suite"

if __name__ in ("__main__", "__mp_main__"):
    sys.path[:] = [entry for entry in sys.path if realpath(entry) != HERE]
    suite = sys.modules[PRIVATE_NAME] = ModuleType(PRIVATE_NAME)
    suite.__path__ = [dirname(HERE)]
    host = import_module(f"{PRIVATE_NAME}.subjects.host")
    if __name__ == "__main__":
        host.serve(*sys.argv[1:])
    else:
        host.load_in_worker()
