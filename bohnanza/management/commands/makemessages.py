from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Django's own, which here also finds the details of errors, and leaves out what only makes noise in a diff."""

    xgettext_options = [
        *makemessages.Command.xgettext_options,
        *(f"--keyword={call}" for call in ("Illegal:2", "Malformed:3", "Refused:3", "message")),
        "--no-wrap",
        "--no-location",
    ]
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching", "--no-wrap", "--no-location"]
    msgattrib_options = ["--no-obsolete", "--no-wrap"]
