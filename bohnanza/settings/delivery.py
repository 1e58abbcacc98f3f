"""Mail, push and webhooks."""

from bohnanza import environment

NOTICE_DELAY = environment.number("BOHNANZA_NOTICE_DELAY", 60)
VERIFY_EMAIL = environment.switch("BOHNANZA_VERIFY_EMAIL", True)
PRIVATE_WEBHOOKS = environment.switch("BOHNANZA_PRIVATE_WEBHOOKS", False)
