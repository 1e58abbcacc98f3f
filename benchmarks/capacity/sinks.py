"""A mail server and a push service that only note when each message arrives, so that they take little of the cores."""

import asyncio
import ssl
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import certifi
import trustme

from tests.harness.programs import free_port

_ENDS = ConnectionError, ssl.SSLError, asyncio.IncompleteReadError, asyncio.CancelledError


class Sinks:
    """`mails` and `pushes` have the Unix times of the arrivals."""

    def __init__(self, folder: Path) -> None:
        self.smtp_port, self.push_port = free_port(), free_port()
        self.mails, self.pushes = list[float](), list[float]()
        authority, self.folder = trustme.CA(), folder
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "service.pem")
        # The server trusts the usual authorities too, since reading them is a part of what a push costs.
        (folder / "trusted.pem").write_bytes(Path(certifi.where()).read_bytes() + authority.cert_pem.bytes())

    @property
    def variables(self) -> dict[str, str]:
        """Return the settings that let a server send here."""
        mail, trusted = f"smtp://127.0.0.1:{self.smtp_port}", str(self.folder / "trusted.pem")
        return {"EMAIL_URL": mail, "REQUESTS_CA_BUNDLE": trusted, "BOHNANZA_PRIVATE_WEBHOOKS": "on"}

    @property
    def push_url(self) -> str:
        return f"https://127.0.0.1:{self.push_port}/devices/"

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        self.mails, self.pushes, tls = [], [], ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self.folder / "service.pem")
        smtp = await asyncio.start_server(self._take_mail, "127.0.0.1", self.smtp_port, limit=2**20)
        push = await asyncio.start_server(self._take_pushes, "127.0.0.1", self.push_port, ssl=tls)
        async with smtp, push:
            yield

    async def _take_mail(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(*_ENDS):
            writer.write(b"220 sink\r\n")
            while line := (await reader.readline()).upper():
                if line.startswith(b"DATA"):
                    writer.write(b"354 Go on\r\n")
                    await reader.readuntil(b"\r\n.\r\n")
                    self.mails.append(time.time())
                writer.write(b"221 Bye\r\n" if line.startswith(b"QUIT") else b"250 OK\r\n")
        writer.close()

    async def _take_pushes(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(*_ENDS):
            while head := await reader.readuntil(b"\r\n\r\n"):
                await reader.readexactly(int(head.partition(b"Content-Length: ")[2].partition(b"\r")[0]))
                self.pushes.append(time.time())
                writer.write(b"HTTP/1.1 201 Created\r\nContent-Length: 0\r\n\r\n")
        writer.close()
