"""Fixtures that several test files share. Pages and files to test with are made by the modules beside this one."""

import shutil
from pathlib import Path

import pytest
from samples import SHARED

from ocrprep.commands import main


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real pages, masks and published scores."""
    if not SHARED.is_dir():
        pytest.skip("the shared data is not beside the checkout")
    return SHARED


@pytest.fixture(scope="session")
def chromium():
    """The browser's executable."""
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    return found or pytest.skip("Chromium is not installed")


@pytest.fixture
def stored(tmp_path):
    """A copy of the files that earlier releases wrote."""
    return shutil.copytree(Path(__file__).parent / "stored", tmp_path / "stored")


@pytest.fixture
def run_main(tmp_path, monkeypatch, capfdbinary):
    """Run a command in this process, in an empty folder. Gives the exit status, the output's bytes and the messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        output, messages = capfdbinary.readouterr()
        return stop.value.code or 0, output, messages.decode()

    return run
