"""Find the student's imports and files, though the code runs in a scratch folder."""

import ast
import os
import pkgutil
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any


class ImportPaths:
    """The student's folder comes first for the submission, and the teacher's for the adapter."""

    def __init__(self, student: str, teachers: list[str]) -> None:
        self.student, self.scratch = student, os.getcwd()
        self.teachers = [folder for folder in teachers if folder != student]
        self.for_adapter = [*sys.path, student]
        sys.path.insert(0, student)
        self.update()

    def update(self) -> None:
        """Make `sys.path.append("lib")` mean the lib folder beside the student's file."""
        entries = [str(entry).replace(self.scratch, self.student) for entry in sys.path]
        folders = [os.path.join(self.student, e) for e in entries if e not in self.teachers]
        sys.path[:] = folders + self.teachers
        os.chdir(self.scratch)  # in case the student's code has left it

    @contextmanager
    def teacher_first(self) -> Iterator[None]:
        """If both have a costs.py, an import inside this block gets the teacher's."""
        for_student = list(sys.path)
        students = [self.student, *set(sys.path).difference(self.for_adapter)]
        others = [folder for folder in self.for_adapter if folder != self.student]
        names = [module.name for module in pkgutil.iter_modules(students)]
        clashing = {name for name in names if PathFinder.find_spec(name, others)}
        students_modules = forget_modules(clashing)
        sys.path[:] = self.for_adapter
        yield
        forget_modules(clashing)
        sys.modules.update(students_modules)
        sys.path[:] = dict.fromkeys(for_student + sys.path)  # the adapter may have added a folder


def forget_modules(packages: set[str]) -> dict[str, ModuleType]:
    names = [name for name in sys.modules if name.partition(".")[0] in packages]
    return {name: sys.modules.pop(name) for name in names}


def copy_files_named_in(tree: ast.AST, folder: Path) -> None:
    """Copy into the current folder each file named as "data/a.txt" or `join("data", "a.txt")`."""
    for node in ast.walk(tree):
        parts: list[Any] = node.args if isinstance(node, ast.Call) else [node]
        if all(isinstance(part, ast.Constant) and isinstance(part.value, str) for part in parts):
            name = Path(*(part.value for part in parts))
            is_inside = not (name.anchor or ".." in name.parts)
            if is_inside and os.path.isfile(folder / name) and not name.exists():
                name.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(folder / name, name)
