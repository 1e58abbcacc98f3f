"""Usernames, which may be in any script."""

import unicodedata

from api_schema.malformed import Malformed


def folded(name: str) -> str:
    """The form in which usernames and addresses are compared."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).strip().casefold())


def clean_username(written: str, field: str = "username") -> str:
    name = " ".join(unicodedata.normalize("NFKC", written).split())
    if not 1 <= len(name) <= 40 or len(folded(name)) > 120:
        raise Malformed(field, "wrong_length", "A username has 1 to 40 characters.")
    if "@" in name or not name.isprintable():
        raise Malformed(field, "invalid", "A username may not hold an @, or a character that cannot be seen.")
    return name
