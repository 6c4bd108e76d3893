import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from patentmt.cli.main import EXTRAS, main
from patentmt.errors import PatentmtError
from patentmt.replace.encoder import fetch_encoder

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parent.parent


@pytest.fixture
def write(tmp_path):
    """write(name, *lines) makes a UTF-8 file in the test's folder."""

    def write(name, *lines):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes("".join(line + "\n" for line in lines).encode())
        return path

    return write


@pytest.fixture(scope="session")
def cli():
    """cli(*arguments) runs patentmt in this process. A traceback, or another exit status, fails the test."""

    def cli(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return cli


@pytest.fixture(scope="session")
def light_cli():
    """Like `cli`, in a new process that cannot import some libraries: by default, those of setup.cfg's extras."""

    def light_cli(*arguments, status=0, without=tuple(EXTRAS)):
        script = f"import sys; sys.modules.update(dict.fromkeys({without})); import patentmt.__main__"
        command = [sys.executable, "-c", script, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        assert result.returncode == status, result.stderr
        return result

    return light_cli


@pytest.fixture(scope="session")
def encoder():
    try:
        fetch_encoder()
    except PatentmtError:
        pytest.skip("the encoder cannot be downloaded")
