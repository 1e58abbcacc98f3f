"""The Python names that other people's programs may import, with their parameters.

`python_names/VERSION.json` holds each release's list. It maps `module:name` to the parameters of a function or class,
each as `[name, kind, has a default]`, or to null for any other value.
"""

import ast
import importlib
import inspect
import json
import pkgutil
from pathlib import Path

from games.offline import Game

FOLDER = Path(__file__).parent / "python_names"
PACKAGES = ("bohnanza_kit", "games.engine")  # Every module of these, and every name without an underscore.
SINGLE_NAMES = (
    "bohnanza.settings:INSTALLED_APPS",
    "bohnanza.wsgi:application",
    "bohnanza.celery:app",
    "games.bots.chance:choose",
    "games.bots.steady:choose",
    "games.bots.shrewd:choose",
    "games.bots.random_bot:choose",
    "games.bots.sage:choose",
    "games.offline:Game",
    "games.offline:Illegal",
    "games.offline:Malformed",
    "games.offline.aec:env",
)


def _defined(body):
    """Yield the public names that these statements define, with `Class.member` for the members of a class."""
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names = [node.name]
        else:
            targets = [node.target] if isinstance(node, ast.AnnAssign) else getattr(node, "targets", [])
            names = [name.id for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)]
        for name in names:
            if not name.startswith("_"):
                yield name
                if isinstance(node, ast.ClassDef):
                    yield from (f"{name}.{member}" for member in _defined(node.body))


def _public_names():
    yield from SINGLE_NAMES
    yield from (f"games.offline:Game.{member}" for member in vars(Game) if not member.startswith("_"))
    for package in PACKAGES:
        found = pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}.")
        for name in (package, *(each.name for each in found if not each.name.endswith("__main__"))):
            module = importlib.import_module(name)
            defined = _defined(ast.parse(Path(module.__file__).read_text()).body)
            yield from (f"{name}:{each}" for each in (*defined, *getattr(module, "__all__", ())))


def parameters(name):
    """Return the parameters of what has this name now. Raise ImportError or AttributeError if nothing has."""
    owner, _, member = name.rpartition(".")
    if ":" in owner and member in getattr(pkgutil.resolve_name(owner), "__annotations__", {}):
        return None  # A field, which a TypedDict has only as an annotation.
    value = pkgutil.resolve_name(name)
    if not (inspect.isfunction(inspect.unwrap(value)) or inspect.ismethod(value) or inspect.isclass(value)):
        return None
    try:
        found = inspect.signature(value).parameters.values()
    except ValueError:  # The class has a built-in constructor.
        return None
    return [[each.name, each.kind.name, each.default is not each.empty] for each in found]


def accepts_old_calls(old, new):
    """Return whether every call that the old parameters allowed still works."""
    optional = {name: has_default or kind.startswith("VAR") for name, kind, has_default in new}
    old_positional, new_positional = ([each[:2] for each in given if "POSITIONAL" in each[1]] for given in (old, new))
    required = {name for name, kind, has_default in old if not has_default}
    return (
        new_positional[: len(old_positional)] == old_positional
        and all(name in optional for name, _, _ in old)
        and all(is_optional or name in required for name, is_optional in optional.items())
    )


def freeze(version):
    lines = [f"{json.dumps(name)}: {json.dumps(parameters(name))}" for name in sorted(set(_public_names()))]
    (FOLDER / f"{version}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
