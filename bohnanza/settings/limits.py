"""Rate limits and caps. `BOHNANZA_RATE_LIMITS=off` lifts both."""

from bohnanza import environment

RATE_LIMITS = environment.switch("BOHNANZA_RATE_LIMITS", True)

# For one account.
MAX_GAMES = 500  # that are open or playing
MAX_TOKENS = 100
MAX_DEVICES = 20
MAX_WEBHOOKS = 10
MAX_WAITING = 250  # connections, in each server process
