from django.contrib.auth.hashers import Argon2PasswordHasher


class Argon2(Argon2PasswordHasher):
    """OWASP's minimum for Argon2id. Django's own 100 MB for each sign-in would not fit a small host."""

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1
