"""The idempotency keys of packed games, at about a tenth of the size of a row for each.

They cannot lie in their game's own packed row, because a key must be found whatever route it is sent to. So an
account's keys are sorted by a hash and cut into pages, and one index lookup finds the only page that can hold a key.
"""

import struct
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from uuid import UUID

import msgspec

from bohnanza_lib.sql import one_row
from games.models.game import KeyPage, PackedLog
from games.models.game import Receipt as ReceiptRow
from games.store.records import IdempotencyKey, Receipt

KEYS_PER_PAGE = 84  # at most; PostgreSQL would move a row of over 2 kB out of its table

PAGE_FOR_KEY = "FROM games_keypage WHERE account_id = {} AND first <= %s ORDER BY first DESC LIMIT 1"


class Entry(msgspec.Struct, gc=False):
    """One receipt on a page."""

    key: int  # `key_hash`
    digest: int  # `_digest_hash`
    log: int  # the id of the game's `PackedLog`, which is shorter than the game's own
    after_seq: int
    events: int


# A page is stored as columns. The hashes are random, so they are smallest as plain bytes. The other numbers are mostly
# small, which MessagePack makes use of.
_HASHES = struct.Struct(">QI")
_decode_columns = msgspec.msgpack.Decoder(tuple[bytes, list[int], list[int], list[int]]).decode


def _encode_page(entries: list[Entry]) -> bytes:
    hashes = b"".join(_HASHES.pack(entry.key, entry.digest) for entry in entries)
    numbers = zip(*((entry.log, entry.after_seq, entry.events) for entry in entries), strict=True)
    return msgspec.msgpack.encode((hashes, *numbers))


def _decode_page(page: bytes) -> list[Entry]:
    hashes, logs, after_seqs, events = _decode_columns(page)
    keys, digests = zip(*_HASHES.iter_unpack(hashes), strict=True)
    return list(map(Entry, keys, digests, logs, after_seqs, events))


def key_hash(key: str) -> int:
    """Return a hash of 63 bits, which fits a signed column. It is compared only with the same account's."""
    return int.from_bytes(blake2b(key.encode(), digest_size=8).digest()) >> 1


def _digest_hash(digest: str) -> int:
    return int.from_bytes(blake2b(digest.encode(), digest_size=4).digest())


def receipt_on(page: bytes, idempotency: IdempotencyKey) -> Receipt | None:
    """Return the key's receipt if it is on this page. Its digest is empty if the key came with another request."""
    wanted = key_hash(idempotency.key)
    entry = next((entry for entry in _decode_page(page) if entry.key == wanted), None)
    if entry is None:
        return None
    digest = idempotency.digest if entry.digest == _digest_hash(idempotency.digest) else ""
    game = PackedLog.objects.values_list("game", flat=True).get(id=entry.log)
    return Receipt(digest, game, entry.after_seq, entry.after_seq + entry.events)


def add_keys(account: UUID, log: PackedLog, receipts: Iterable[ReceiptRow]) -> None:
    """Put one account's receipts for a packed game on its pages. The caller must hold the account's lock."""
    entries = [
        Entry(key_hash(row.key), _digest_hash(row.digest), log.id, row.after_seq, row.last_seq - row.after_seq)
        for row in receipts
    ]
    entries.sort(key=lambda entry: entry.key)
    pages: list[KeyPage] = []
    while entries:
        stored = one_row(f"SELECT first, entries {PAGE_FOR_KEY.format('%s')}", [account, entries[-1].key])
        first, on_page = (stored[0], _decode_page(stored[1])) if stored else (0, [])
        while entries and entries[-1].key >= first:
            on_page.append(entries.pop())
        pages += _cut_into_pages(account, first, on_page)
    KeyPage.objects.bulk_create(
        pages, update_conflicts=True, unique_fields=["account", "first"], update_fields=["entries"]
    )


def _cut_into_pages(account: UUID, first: int, entries: list[Entry]) -> Iterator[KeyPage]:
    """Yield the entries as one page, or as halves until each fits."""
    if len(entries) <= KEYS_PER_PAGE:
        yield KeyPage(account_id=account, first=first, entries=_encode_page(entries))
        return
    entries, half = sorted(entries, key=lambda entry: entry.key), len(entries) // 2
    yield from _cut_into_pages(account, first, entries[:half])
    yield from _cut_into_pages(account, entries[half].key, entries[half:])


def forget_keys(account: UUID) -> None:
    """Delete all of an account's idempotency keys, packed or not."""
    ReceiptRow.objects.filter(account=account).delete()
    KeyPage.objects.filter(account=account).delete()
