from accounts.models import account, outbox, safety, token

__all__ = ["account", "outbox", "safety", "token"]
