"""How and when a person wants to be told."""

from api_schema.strict import Input


class NoticeSettings(Input, frozen=True):
    """Stored with the account, so it only gains fields with defaults."""

    mail: bool = True
    push: bool = True
