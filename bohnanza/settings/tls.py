"""With an https public URL, a proxy ends TLS, and `serve` takes every request to have come through it."""

from bohnanza.settings.core import PUBLIC_URL

SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https://")
SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)/?$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# These ask for HSTS on every subdomain and in browsers' built-in lists, which only the domain's owner can promise.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
