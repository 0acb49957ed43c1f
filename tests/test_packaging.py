"""What the package declares."""

import ast
import sys
import tomllib
from importlib.metadata import files
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]


def imported_packages(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.split(".")[0]


def test_every_package_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lists = [project["dependencies"], *project["optional-dependencies"].values()]
    declared = {
        file.parts[0].split(".")[0]
        for lines in lists
        for line in lines
        for file in files(Requirement(line).name)
    }
    imported = {name for top in ("app", "worker", "migrations") for name in imported_packages(top)}
    assert imported - declared - sys.stdlib_module_names == {"cuelag", "cuelag_worker"}
