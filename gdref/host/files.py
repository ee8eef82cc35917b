"""Find out early that a file cannot be written, and not after a long run."""

import os


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise the `OSError` that writing would. The file is left as it was."""
    is_new = not os.path.exists(path)
    open(path, "ab").close()
    if is_new:
        os.remove(os.path.realpath(path))  # the new file, and not a link that leads to it
