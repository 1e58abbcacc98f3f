import subprocess
import sys

import pytest
import urllib3

from bohnanza import docs
from tests.harness.contract import document, validator
from tests.harness.programs import ROOT
from tests.harness.tables import flip, seat


def operations():
    return [operation for item in document()["paths"].values() for operation in item.values()]


def test_the_committed_document_is_current():
    assert (ROOT / "api_schema" / "openapi.json").read_text() == docs.document(), "Run `make schema`."


def test_the_document_is_valid_and_easy_on_generators():
    from drf_spectacular.validation import validate_schema

    validate_schema(document())
    assert not [word for word in ("oneOf", "anyOf", "enum") if f'"{word}"' in docs.document()]
    names = [operation["operationId"] for operation in operations()]
    assert len(set(names)) == len(names)


def test_every_body_has_an_example_that_fits_its_schema():
    bodies = [body for o in operations() for body in (o.get("requestBody", {}), *o["responses"].values())]
    contents = [body["content"]["application/json"] for body in bodies if "application/json" in body.get("content", {})]
    assert len(contents) > 20
    for content in contents:
        validator(content["schema"]["$ref"]).validate(content["example"])


@pytest.mark.parametrize("path", ["/healthz", "/readyz/", "/api/v1/openapi.json", "/docs"])
def test_the_fixed_addresses_answer(server, path):
    answer = urllib3.request("GET", server.url + path, redirect=False)
    assert answer.status == 200
    assert b"//cdn" not in answer.data


def test_schemathesis_finds_no_500_and_no_mismatch(serve, postgres, redis, tmp_path):
    """Most requests go to a game that is being traded in. No worker runs, so webhooks and push reach nothing."""
    server = serve("--no-background", DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)
    ada = server.api.sign_up()
    game = seat([ada, server.api.sign_up(), server.api.sign_up()])
    flip(game, ada)
    (tmp_path / "schemathesis.toml").write_text(
        f'[[operations]]\ninclude-path-regex = "^/api/v1/games/"\nparameters = {{ "path.id" = "{game}" }}\n'
        '[parameters]\n"query.wait" = 0\n'
    )
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = ["--checks", checks, "--seed", "1", "--max-examples", "12", "--phases", "examples,coverage,fuzzing"]
    options += ["--header", f"Authorization: Bearer {ada.token}", "--suppress-health-check", "all"]
    options += ["--exclude-operation-id", "createWebhook", "--exclude-operation-id", "registerDevice"]  # look up hosts
    options += ["--exclude-path-regex", "/stream$|/me/delete$|/me/sign-out"]  # endless, or final
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/v1/openapi.json", *options]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-8000:] + run.stderr
    assert ada.get("/me").status == 200, "The token must have lasted the whole run."
