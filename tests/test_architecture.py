import ast
import configparser
import re
import subprocess
import sys
from importlib.metadata import packages_distributions

import pytest

from patentmt.cli.main import COMMANDS, EXTRAS

# Each may import only from those before it.
LAYERS = (
    "errors progress storage text formats phrases metrics corpus align smt nmt waitk replace checks reports jobs cli"
)


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_point_one_way(root):
    rank = {name: number for number, name in enumerate(LAYERS.split())}
    wrong = [
        (path.name, name)
        for path in (root / "patentmt").glob("*/**/*.py")
        for name in imports(path)
        if name.startswith("patentmt.") and rank[name.split(".")[1]] > rank[path.relative_to(root).parts[1]]
    ]
    assert wrong == []


def test_help_loads_nothing_heavy():
    script = (
        "import sys; from patentmt.cli.main import main; main(['--help'], standalone_mode=False)\n"
        "sys.exit(str({'numpy', 'numba', 'torch', 'fugashi', 'lxml', 'rich', 'dask'} & set(sys.modules) or ''))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False).stderr == "\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_explains_itself_and_refuses_a_wrong_call(cli, command):
    assert f" {command} [OPTIONS]" in cli(command, "--help").stdout
    assert "--nonsense" in cli(command, "--nonsense", status=2).stderr


def test_setup_lists_the_libraries_that_are_imported(root):
    setup = configparser.ConfigParser()
    setup.read(root / "setup.cfg")
    listed = {
        extra: {re.match(r"[\w-]+", line)[0].lower().replace("_", "-") for line in text.split()}
        for extra, text in [("", setup["options"]["install_requires"]), *setup["options.extras_require"].items()]
    }
    owners = packages_distributions() | {"distributed": ["dask"]}
    modules = {name.partition(".")[0] for path in (root / "patentmt").rglob("*.py") for name in imports(path)}
    used = {"mecab-python3"}  # by sacreBLEU, for Japanese
    for module in modules - {"patentmt", "simuleval", *sys.stdlib_module_names}:
        used.add(library := owners[module][0].lower().replace("_", "-"))
        assert library in listed[EXTRAS.get(module, "")]
    assert listed[""] <= used


def test_a_missing_extra_is_named(light_cli):
    assert "pip install '.[train]'" in light_cli("nmt", "check", "--cpu", status=1).stderr
