from unicodedata import normalize

from django.contrib.auth.hashers import Argon2PasswordHasher


class Argon2(Argon2PasswordHasher):
    """OWASP's minimum for Argon2id. Django's own 100 MB for each sign-in would not fit a small host."""

    time_cost = 2
    memory_cost = 19 * 1024
    parallelism = 1

    # Keyboards differ in how they encode an accent or a Hangul syllable.
    def encode(self, password: str, salt: str) -> str:
        return super().encode(normalize("NFKC", password), salt)

    def verify(self, password: str, encoded: str) -> bool:
        return super().verify(normalize("NFKC", password), encoded)
