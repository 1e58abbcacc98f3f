"""Posting to a URL that a user gave: a webhook, or a browser's push service."""

import json
import os
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from django.conf import settings
from django.utils.http import parse_http_date
from msgspec import Struct
from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH
from requests_hardened.ip_filter import InvalidIPAddress, get_ip_address
from requests_hardened.ip_filter_adapter import IPFilterAdapter

from bohnanza_lib.malformed import Malformed

TIMEOUT = 10.0


class Answer(Struct, frozen=True):
    status: int | None = None
    error: str = ""  # empty for a 2xx
    retry_after: float = 0


def checked_url(written: str, field: str) -> str:
    """Return the URL in normal form, or refuse it if it is invalid or points to a private address.

    Each delivery checks again, because DNS records can change.
    """
    try:
        url = str(requests.Request("POST", written.strip()).prepare().url)
        parts = urlsplit(url)
        if parts.scheme not in ("https", "http") or not parts.hostname or len(url) > 2000 or len(parts.netloc) > 300:
            raise ValueError
        parts.hostname.encode("idna")
    except ValueError:
        raise Malformed(field, "invalid", "This is not a URL such as https://example.com/beans.") from None
    if settings.PRIVATE_WEBHOOKS:
        return url
    if parts.scheme != "https":
        raise Malformed(field, "https_required", "This server only sends to https:// addresses.")
    try:
        with suppress(socket.gaierror):
            get_ip_address(parts.hostname, parts.port or 443, allow_loopback=False)
    except InvalidIPAddress:
        raise Malformed(field, "private_address", "This server only sends to addresses on the internet.") from None
    return url


def host_of(url: str) -> str:
    """Return the URL's host and port, without any credentials."""
    return urlsplit(url).netloc.rpartition("@")[2]


class _Client:
    """Sends requests one after another, over connections that stay open until it is closed.

    It uses no session, so it follows no redirect and uses no cookie or proxy.
    """

    def __init__(self) -> None:
        self.adapter = HTTPAdapter() if settings.PRIVATE_WEBHOOKS else IPFilterAdapter(is_https_proto=True)
        self.sockets: list[socket.socket] = []
        self.is_overdue = False
        pools = self.adapter.poolmanager
        pools.pool_classes_by_scheme = {
            name: self._watched(pool) for name, pool in pools.pool_classes_by_scheme.items()
        }

    def send(self, request: requests.PreparedRequest) -> Answer:
        """Return the answer, or give up after `TIMEOUT` seconds.

        The ordinary timeout restarts with each byte, so a slow receiver could hold a thread for ever.
        """
        began, timer, self.is_overdue = time.monotonic(), threading.Timer(TIMEOUT, self._cut_off), False
        timer.start()
        try:
            with self.adapter.send(request, stream=True, timeout=TIMEOUT) as response:
                if response.raw.length_remaining == 0:
                    response.raw.drain_conn()  # which frees the connection for the next request
                if 200 <= response.status_code < 300:
                    return Answer(response.status_code)
                return Answer(response.status_code, "refused", retry_after(response))
        except InvalidIPAddress:
            return Answer(error="private_address")
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            cause = "tls" if isinstance(error, requests.exceptions.SSLError) else "unreachable"
            return Answer(error="timeout" if time.monotonic() - began >= TIMEOUT else cause)
        finally:
            timer.cancel()

    def close(self) -> None:
        self.adapter.close()
        for sock in self.sockets:
            sock.close()

    def _cut_off(self) -> None:
        self.is_overdue = True
        for sock in self.sockets:
            with suppress(OSError):
                sock.shutdown(socket.SHUT_RDWR)

    def _watched(self, pool: Any) -> type:
        """Return the class of pool with connections that can be cut off, and that share the trusted certificates."""
        client = self

        class Connection(pool.ConnectionCls):  # type: ignore[misc]
            def _new_conn(self) -> socket.socket:
                if pool.scheme == "https":
                    self.ssl_context = _trusting(os.environ.get("REQUESTS_CA_BUNDLE") or DEFAULT_CA_BUNDLE_PATH)
                    self.ca_certs = self.ca_cert_dir = None
                sock: socket.socket = super()._new_conn()
                client.sockets.append(sock.dup())  # TLS detaches the original
                if client.is_overdue:
                    client._cut_off()
                return sock

        return type(pool.__name__, (pool,), {"ConnectionCls": Connection})


@cache
def _trusting(authorities: str) -> ssl.SSLContext:
    """Return the TLS settings for a file or folder of certificates. Reading them takes longer than ten pushes."""
    context = urllib3.util.create_urllib3_context()
    context.load_verify_locations(*(None, authorities) if os.path.isdir(authorities) else (authorities,))
    return context


_kept_client: ContextVar[_Client | None] = ContextVar("kept_client", default=None)


@contextmanager
def kept_connections() -> Iterator[None]:
    """Let this thread's posts to one host share a connection, which saves each of them a TLS handshake."""
    with closing(_Client()) as client:
        token = _kept_client.set(client)
        try:
            yield
        finally:
            _kept_client.reset(token)


def post(url: str, body: bytes, headers: Mapping[str, str]) -> Answer:
    """Send one POST, and give up after about `TIMEOUT` seconds."""
    request = requests.Request("POST", url, {"User-Agent": "Bohnanza", **headers}, data=body).prepare()
    if not (url.startswith("https:") or settings.PRIVATE_WEBHOOKS):
        return Answer(error="private_address")
    if kept := _kept_client.get():
        return kept.send(request)
    with closing(_Client()) as client:
        return client.send(request)


def retry_after(response: requests.Response) -> float:
    """Return the seconds to wait, from the Retry-After header or Discord's `retry_after` field, or else 0."""
    with suppress(Exception):  # the answer is untrusted, and a malformed one only means no wait
        if header := response.headers.get("Retry-After"):
            return parse_http_date(header) - time.time() if header[0].isalpha() else float(header)
        if response.status_code == 429:
            return float(json.loads(response.raw.read(1000))["retry_after"])
    return 0
