from games.models import game, heartbeat, invitations, ladder, talk

__all__ = ["game", "heartbeat", "invitations", "ladder", "talk"]
