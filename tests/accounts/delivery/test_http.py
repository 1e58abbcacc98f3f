"""The guard against private addresses. The resolver is a fake, and only loopback is ever connected to."""

import socket
import ssl
import subprocess
from unittest.mock import Mock

import pytest

from accounts.delivery.http import Answer, kept_connections, post
from tests.harness.outbox import Receiver
from tests.harness.programs import free_port, need


@pytest.fixture
def names(monkeypatch):
    known, resolve = {"inside.example": "10.0.0.1", "mapped.example": "::ffff:127.0.0.1"}, socket.getaddrinfo

    def fake(host, port, family=0, type=0, proto=0, flags=0):
        return resolve(known.get(host, host), port, 0, type, proto, socket.AI_NUMERICHOST)

    monkeypatch.setattr(socket, "getaddrinfo", fake)
    return known


def test_a_private_or_senseless_url_is_refused_with_the_field_named(api, names):
    ada = api.sign_up()
    for code, urls in {
        "private_address": ["127.0.0.1", "[::1]", "2130706433", "a:b@127.1", "INSIDE.example", "mapped.example"],
        "invalid": ["", "[", "a:99999", "a..b", "x" * 70 + ".example", "a b.example"],
    }.items():
        for url in urls:
            answer = ada.post("/me/webhooks", {"url": f"https://{url}/beans"})
            assert (answer.blamed, answer.json["errors"][0]["code"]) == ("url", code), url
    for url in ("http://outside.example", "ftp://outside.example", "beans"):
        assert ada.post("/me/webhooks", {"url": url}).blamed == "url"
    assert ada.post("/me/webhooks", {"url": "https://outside.example", "format": "irc"}).blamed == "format"
    assert ada.get("/me/webhooks")["results"] == []


def test_a_name_that_later_points_inwards_is_not_connected_to(api, names):
    ada = api.sign_up()
    with Receiver() as receiver:
        assert ada.post("/me/webhooks", {"url": f" HTTPS://Later.example:{receiver.port} "}).status == 201
        [hook] = ada.get("/me/webhooks")["results"]
        assert hook["url"] == f"https://later.example:{receiver.port}/"
        names["later.example"] = "127.0.0.1"
        assert post(hook["url"], b"{}", {}) == post(receiver.url, b"{}", {}) == Answer(error="private_address")
        assert receiver.posts == []


def test_through_the_guard_a_certificate_is_checked_against_the_name(names, tmp_path, monkeypatch):
    key, certificate, name = tmp_path / "key", tmp_path / "certificate", "bot.example"
    request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -addext subjectAltName=DNS:{name}"
    subprocess.run([need("openssl", "openssl"), *request.split(), "-keyout", key, "-out", certificate], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setattr("requests_hardened.ip_filter_adapter.filter_host", lambda *_, **__: "127.0.0.1")
    with Receiver(tls=tls) as receiver:
        assert post(f"https://{name}:{receiver.port}/", b"{}", {}).error == "tls"
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        assert post(f"https://other.example:{receiver.port}/", b"{}", {}).error == "tls"
        assert post(f"https://{name}:{receiver.port}/", b"{}", {}) == Answer(204)
    assert post(f"https://{name}:{free_port()}/", b"{}", {}).error == "unreachable"


def test_kept_connections_are_shared_and_outlast_a_receiver_that_drips(settings, monkeypatch):
    settings.PRIVATE_WEBHOOKS = True
    monkeypatch.setattr("accounts.delivery.http.TIMEOUT", 0.5)
    with Receiver() as receiver, kept_connections():
        receiver.server.RequestHandlerClass.protocol_version = "HTTP/1.1"
        accept = Mock(wraps=receiver.server.get_request)
        receiver.server.get_request = accept
        assert ([post(receiver.url, b"{}", {}) for _ in range(3)], accept.call_count) == ([Answer(204)] * 3, 1)
        receiver.answer = "drip"
        assert post(receiver.url, b"{}", {}).error == "timeout"
        receiver.answer = 204
        assert (post(receiver.url, b"{}", {}), accept.call_count) == (Answer(204), 2)
