"""A push, and the devices that get it."""

from importlib.util import find_spec

from django.conf import settings
from msgspec import Struct

from accounts.models.outbox import Channel

LIFE_SECONDS = 2 * 86400  # for which a push service keeps it for a device that is off


class Push(Struct, frozen=True):
    id: str
    type: str
    game: str | None  # None if it is about several
    title: str
    body: str
    url: str
    badge: int

    @property
    def topic(self) -> str:
        """A later push with the same topic takes this one's place."""
        return self.game.replace("-", "") if self.game else "games"


def has_firebase() -> bool:
    return bool(settings.FIREBASE_CREDENTIALS)


def has_web_push() -> bool:
    return find_spec("pywebpush") is not None


def send_push(device: Channel, push: Push) -> None:
    """The libraries are extras, and heavy, so each is imported when a device needs it."""
    if device.format == "web_push":
        from accounts.delivery.web_push import send
    else:
        from accounts.delivery.firebase import send
    send(device, push)
