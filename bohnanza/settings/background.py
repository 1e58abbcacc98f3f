"""Celery's settings. Work is stored as rows with a due time, so a task that is lost is simply sent again later."""

from urllib.parse import parse_qsl, urlencode

from bohnanza import environment

REDIS_URL = environment.url("REDIS_URL", "redis", "rediss")
PULSE_FILE = environment.path("BOHNANZA_PULSE_FILE")

CELERY_IMPORTS = [
    "games.tasks.accounts",
    "games.tasks.clocks",
    "games.tasks.compaction",
    "games.tasks.due_work",
    "games.tasks.invitations",
    "games.tasks.ladder",
    "games.tasks.notices",
    "games.tasks.pruning",
    "games.tasks.reviews",
    "games.tasks.tournaments",
]

CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
if REDIS_URL.startswith("rediss://"):
    # Celery verifies no certificate unless it is told to. The URL's own options come last, so they win.
    _address, _, _options = REDIS_URL.partition("?")
    _tls = {"ssl_cert_reqs": "required"} | dict(parse_qsl(_options))
    _tls.setdefault("ssl_check_hostname", str(not _tls["ssl_cert_reqs"].lower().endswith("none")))
    CELERY_BROKER_URL = f"{_address}?{urlencode(_tls)}"
# These timeouts, with no retries, make publishing to a frozen Redis fail instead of blocking for ever.
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"max_retries": 0, "socket_timeout": 3, "socket_connect_timeout": 2} if REDIS_URL else {"polling_interval": 0.1}
)
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_DEFAULT_QUEUE = "clocks"
CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # no limit: each sweep already hands out a bounded amount of work
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_RESULT_EXPIRES = None  # no result is kept, so beat has none to clean up
CELERY_DB_REUSE_MAX = 10_000  # or each task would connect anew
