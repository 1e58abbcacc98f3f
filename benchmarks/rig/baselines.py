"""What a move is compared with: boardgame.io on the same PostgreSQL, and pgbench on our own SQL."""

import json
import os
import re
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchmarks.rig.games import dealt
from benchmarks.rig.load import run
from tests.harness.programs import find

PEER = Path(__file__).parent.parent / "peer"


def install_peer() -> None:
    if not find("npm"):
        sys.exit("boardgame.io needs Node.js 20 or later, and npm.")
    if not (PEER / "node_modules").exists():
        subprocess.run(["npm", "install", "--no-package-lock", "--ignore-scripts", "--silent"], cwd=PEER, check=True)


def peer(database_url: str) -> tuple[float, float, float]:
    """Moves a second, and their median and 99th percentile in milliseconds."""
    env = os.environ | {"DATABASE_URL": database_url, "MATCHES": "16", "MOVES": "300", "SERVERS": "2"}
    done = subprocess.run(["node", "bench.js"], cwd=PEER, env=env, capture_output=True, text=True, check=True)
    details = json.loads(done.stderr.strip().splitlines()[-1])
    return float(done.stdout), details["p50_ms"], details["p99_ms"]


def pgbench(server: Any, players: list[Any]) -> float:
    """Moves a second with no server at all: the two statements of a move, on 16 games in mid-play.

    It spoils those games, whose logs it fills with copies of one event.
    """
    from accounts.authentication import digest, token_statement
    from games.store.load import load_query
    from games.store.save import APPEND, REMEMBER, SWAP, as_one_statement

    games, requests = zip(*(dealt(players, f"bench-{n}") for n in range(16)), strict=True)
    run(server.port, [each[:150] for each in requests])
    event = players[0].get(f"/games/{games[0]}/events", after=100, limit=1)["events"]
    variables = {"games": f"{{{','.join(games)}}}", "bearer": digest(players[0].token), "account": players[0].id}
    variables |= {"events": json.dumps(event * 2), "now": datetime.now(UTC).isoformat(), "revision": "0"}
    game, key = "(:games::uuid[])[:client_id::int + 1]", "md5(random()::text)"
    swap = ["'playing'", ":account::text", ":lobby", ":proxies", ":snapshot", ":snapshot_format", ":now", ":now"]
    swap += [":due_at", "true", game, ":revision"]
    writes = [*swap, game, "1000 + 2 * :revision::int", "2", "NULL", ":events"]
    writes += [":account::uuid", key, "'digest'", game, "0", "0"]
    script = [
        token_statement(load_query(None, None).sql) % (":bearer", "0", game, ":bearer") + r" \gset",
        as_one_statement((SWAP, APPEND, REMEMBER)) % tuple(writes) + ";",
    ]
    command = [find("pgbench"), "--no-vacuum", "--protocol=prepared", "--client=16", "--jobs=2", "--transactions=500"]
    command += [
        *(f"--define={name}={value}" for name, value in variables.items()),
        "--file=-",
        server.env["DATABASE_URL"],
    ]
    done = subprocess.run(command, input="\n".join(script), capture_output=True, text=True)
    assert not done.returncode, done.stderr
    found = re.findall(r"tps = ([\d.]+)", done.stdout)
    return float(found[0])
