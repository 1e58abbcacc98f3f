"""Letters: single mails, such as sign-in links, that go out at once whatever the notice settings say."""

import logging
from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone, translation

from accounts.delivery.errors import DeliveryFailed, ServiceUnavailable
from accounts.delivery.leases import LEASE_SECONDS, kept_leased
from accounts.delivery.mail import send_mail, write_mail
from accounts.delivery.templates import render_mail
from accounts.models.outbox import Letter
from bohnanza_lib.periodic import lease

log = logging.getLogger(__name__)


def send_letter(
    address: str,
    *,
    subject: str,
    paragraphs: Sequence[str],
    button: tuple[str, str] | None = None,
    more_buttons: Sequence[tuple[str, str]] = (),
    code: str = "",
    language: str,
) -> None:
    """Queue a letter in the caller's transaction.

    All its text is plain and already translated. A button is a label and a URL. `code` may be typed in place of
    following the first button.
    """
    content = {
        "subject": str(subject),
        "paragraphs": [str(paragraph) for paragraph in paragraphs],
        "button": button and [str(part) for part in button],
        "more_buttons": [[str(label), url] for label, url in more_buttons],
        "code": code,
        "language": language,
    }
    Letter.objects.create(address=address, content=content)


def send_next_letter() -> bool:
    """Claim and send one letter that is due. Return whether the caller should try another."""
    letter = Letter.objects.filter(id__in=lease(Letter.objects.all(), seconds=LEASE_SECONDS, limit=1)).first()
    if letter is None:
        return False
    row, content = Letter.objects.filter(id=letter.id), letter.content
    try:
        with translation.override(content["language"]):
            text = render_mail("mail/letter.txt", content)
            mail = write_mail(content["subject"], text, "mail/letter.html", content, id=letter.id.hex)
        with kept_leased(row, "due_at", letter.due_at):
            send_mail(mail, letter.address, refused_since=letter.failing_since)
    except DeliveryFailed as error:
        log.warning("A letter was not sent, and will be tried again: %s", error.reason)
        now = timezone.now()
        if isinstance(error, ServiceUnavailable):  # wait as long again as it has waited, from 5 to 30 seconds
            row.update(due_at=now + min(max(now - letter.created_at, timedelta(seconds=5)), timedelta(seconds=30)))
            return False
        row.update(failing_since=letter.failing_since or now, due_at=now + error.retry_after)
        return True
    row.delete()
    return True
