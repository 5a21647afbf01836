"""The names that core exports to the front ends."""

import ast
import subprocess
import sys
from pathlib import Path

import core


def test_the_table_of_exports_agrees_with_the_imports_that_tools_see():
    nodes = ast.walk(ast.parse(Path(core.__file__).read_text()))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module.startswith("core.")]
    imported = {(node.module, alias.name) for node in imports for alias in node.names}
    assert imported == {(module, name) for module, names in core._EXPORTS.items() for name in names}
    assert all(hasattr(core, name) for _, name in imported)
    assert len({name for _, name in imported}) == len(imported)


def test_a_name_loads_only_its_own_module():
    script = (
        "import sys; from core import LookalikeError; "
        "print(*sorted(name for name in sys.modules if name.startswith('core')))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "core core.errors\n"
