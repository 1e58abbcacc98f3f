"""Mail that is sent once, at once, whatever the notice settings say."""

from collections.abc import Sequence

from accounts.models.outbox import Letter


def send_letter(
    address: str, *, subject: str, paragraphs: Sequence[str], button: tuple[str, str] | None = None, language: str
) -> None:
    """Queue it in the caller's transaction. All of it is plain text, already translated; `button` is (label, URL)."""
    content = {
        "subject": str(subject),
        "paragraphs": [str(paragraph) for paragraph in paragraphs],
        "button": button and [str(part) for part in button],
        "language": language,
    }
    Letter.objects.create(address=address, content=content)
