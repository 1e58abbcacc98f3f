"""The templates of mail. They are Jinja's, because Django's own would take a quarter of a mail's time."""

from collections.abc import Mapping
from functools import cache

from django.utils import translation
from jinja2 import ChoiceLoader, Environment, PackageLoader, select_autoescape


def render_mail(template: str, context: Mapping[str, object]) -> str:
    """Return a template's text in the active language. Values are escaped if it is HTML."""
    return _environment().get_template(template).render(context, language=translation.get_language())


@cache
def _environment() -> Environment:
    loader = ChoiceLoader([PackageLoader(package, "jinja2") for package in ("accounts", "games.notices")])
    environment = Environment(loader=loader, autoescape=select_autoescape(), auto_reload=False)
    environment.globals["_"] = translation.gettext
    return environment
