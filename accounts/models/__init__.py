from accounts.models import account, allowance, link, outbox, safety, token

__all__ = ["account", "allowance", "link", "outbox", "safety", "token"]
