"""What this release shows. It is stored when the release is frozen, and asked for again by every later one."""

import re
from contextlib import redirect_stdout, suppress
from io import StringIO
from unittest.mock import patch

import msgspec
from bohnanza_kit import cli
from django.core.management import get_commands, load_command_class

from bohnanza.server import supervisor
from games.engine.evolve import replay
from games.projections.log import seen_by
from games.projections.table import table
from games.store.load import decode_events
from tests.harness.programs import ROOT

PACKAGES = ("accounts", "api_schema", "bohnanza", "bohnanza_lib", "games")


def variables():
    source = "".join(path.read_text() for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    return set(re.findall(r'\b(?:text|switch|number|url|secret|path|origins)\(\s*"([A-Z]+_[A-Z_]+)"', source))


def _kit_usage(*command):
    with patch("sys.argv", ["", *command, "--help"]), redirect_stdout(StringIO()) as printed, suppress(SystemExit):
        cli.main()
    return printed.getvalue().partition("\n\n")[0]


def _kit_names():
    source = "".join(path.read_text() for path in (ROOT / "clients/python/bohnanza_kit").glob("*.py"))
    yield from (f"bohnanza-kit {name}" for name in re.findall(r'environ\.get\("(BOHNANZA_\w+)"', source))
    for command in re.search(r"{(.*)}", _kit_usage())[1].split(","):
        yield f"bohnanza-kit {command}"
        yield from (f"bohnanza-kit {command} {flag}" for flag in re.findall(r"--[a-z-]+", _kit_usage(command)))


def names():
    """The variables, the commands and their flags, of the server and of the kit."""
    ours = {name: app for name, app in get_commands().items() if app in PACKAGES}
    parsers = {name: load_command_class(app, name).create_parser("bohnanza", name) for name, app in ours.items()}
    parsers["serve"] = supervisor.parser()
    flags = {name: set(re.findall(r"\[(--?[a-z-]+)", each.format_usage())) for name, each in parsers.items()}
    djangos = flags["openapi"]  # it has none of its own
    own_flags = (f"{name} {flag}" for name in flags for flag in flags[name] - djangos)
    return sorted({*variables(), *flags, *own_flags, *_kit_names()})


def replayed(stored):
    """A log's table and hands every 200 events and at its end, and its events as seat 0 gets them."""
    events = decode_events(msgspec.json.encode(stored))
    states = [replay(events[:upto]) for upto in [*range(200, len(events), 200), len(events)]]
    positions = [{"table": table(state), "hands": [seat.hand for seat in state.seats]} for state in states]
    return msgspec.json.decode(msgspec.json.encode({"positions": positions, "seen": [seen_by(e, 0) for e in events]}))
