import sys

if sys.version_info < (3, 15):  # the core runs on older versions, so Python gets this far
    raise SystemExit("gdref's commands need Python 3.15 or later")

from .cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
