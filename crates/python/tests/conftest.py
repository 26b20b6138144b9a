import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

# Ray reads these as it is imported. They keep the tests' clusters on loopback.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")

# A job that a shell has started in the background ignores Ctrl-C, and so do its children.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    """Each test has an empty folder and an empty cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SCN_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("SCN_BUDGET", raising=False)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the wheel's own command, with a cache that the test's own studies do not share."""

    def run(line):
        with monkeypatch.context() as patch:
            patch.setenv("SCN_CACHE", str(tmp_path / "other-cache"))
            words = [Path(sys.executable).with_name("scn"), *line.split()]
            printed = subprocess.run(
                words, check=True, capture_output=True, encoding="utf-8"
            ).stdout
        return json.loads(printed) if "--json" in words else printed

    return run
