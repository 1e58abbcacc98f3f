import subprocess
import sys

import pytest

from tests.harness.programs import ROOT
from tests.harness.server import environment

KIT = [sys.executable, "-m", "bohnanza_kit"]
TRADER = "bohnanza_kit.trader:choose"


def as_account(server, account):
    """The environment in which the kit plays as that account."""
    return environment("", PYTHONPATH=ROOT / "clients/python", BOHNANZA_URL=server.url, BOHNANZA_TOKEN=account.token)


@pytest.fixture
def kit(server, tmp_path):
    """Run `bohnanza-kit` to its end, with no account saved yet."""

    def run(*arguments, typed="", **variables):
        env = as_account(server, server.api) | {"XDG_CONFIG_HOME": str(tmp_path)} | variables
        streams = {"input": typed, "capture_output": True, "text": True}
        return subprocess.run([*KIT, *arguments], env=env, cwd=tmp_path, timeout=120, **streams)

    return run
