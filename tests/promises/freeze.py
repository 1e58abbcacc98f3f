"""`python -m tests.promises.freeze` writes `releases/VERSION/` and `python_names/VERSION.json` for this version."""

import gzip
import json
import os
import shutil
import sys
import tomllib
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import msgspec
import time_machine
from django.core.management import call_command
from django.db import connection

from tests.games.simulation import changes
from tests.harness.programs import ROOT
from tests.harness.server import environment
from tests.promises.answers import answers

RELEASES = Path(__file__).parent / "releases"
VARIABLES = {
    "DJANGO_SETTINGS_MODULE": "bohnanza.settings",
    "BOHNANZA_PUBLIC_URL": "https://beans.example",
    "BOHNANZA_SECRET_KEY": "only for the frozen club " * 2,
    "BOHNANZA_RATE_LIMITS": "off",
    "BOHNANZA_VERIFY_EMAIL": "off",
}
FROZEN_AT = datetime(2025, 6, 2, 10, tzinfo=UTC)  # long past, so a test that depends on today's date fails at once


def read(file):
    return json.loads(gzip.decompress(file.read_bytes()))


def _write(file, value):
    file.write_bytes(gzip.compress(value if isinstance(value, bytes) else json.dumps(value).encode(), mtime=0))


def _logs():
    """Simulated games, each kept only if it has a kind of event that those before it lack."""
    met = set()
    for seed in range(60):
        stored = msgspec.to_builtins([event for change in changes(seed) for event in change.after.events])
        if kinds := {event["type"] for event in stored} - met:
            met |= kinds
            yield stored


def _freeze_club(release, data):
    """Store a club as a database, a backup, exports and answers. No worker runs, so its outbox is full."""
    from tests.harness.client import Client, InProcess
    from tests.promises.club import a_full_club

    call_command("migrate", verbosity=0)
    members, club = a_full_club(Client(InProcess()))
    for file, game in (("export.json.gz", "finished"), ("duel-export.json.gz", "finished duel")):
        _write(release / file, members[0].get(f"/games/{club['games'][game]}/export").json)
    told = {member.token: answers(member, club) for member in members}
    _write(release / "club.json.gz", club | {"answers": told})
    call_command("backup", release / "backup.jsonl.gz")
    connection.cursor().execute("VACUUM INTO %s", [str(data / "whole")])
    _write(release / "bohnanza.sqlite3.gz", (data / "whole").read_bytes())


def freeze(version, data):
    """Write the release's files in the data folder, and copy them only when all are there."""
    from bohnanza.docs import document
    from tests.promises import python_names, surface

    release = data / version
    release.mkdir()
    _write(release / "openapi.json.gz", json.loads(document()))
    (release / "names.txt").write_text("\n".join(surface.names()) + "\n")
    _write(release / "logs.json.gz", [{"stored": log, "replayed": surface.replayed(log)} for log in _logs()])
    with time_machine.travel(FROZEN_AT):
        _freeze_club(release, data)
    python_names.freeze(version)
    shutil.copytree(release, RELEASES / version)


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if (RELEASES / version).exists():
        sys.exit(f"{version} is already frozen. Raise the version, or delete its folder if it has not been released.")
    sys.path.insert(0, str(ROOT / "clients/python"))
    with TemporaryDirectory() as temporary:
        variables = environment(temporary, **VARIABLES)
        os.environ.clear()  # so that a developer's own DATABASE_URL or EMAIL_URL is never used
        os.environ.update(variables)
        django.setup()
        freeze(version, Path(temporary))
    print(f"Froze {version}.")
