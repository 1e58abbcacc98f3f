"""A proxy on loopback that is as bad as a phone's network."""

import random
import threading
from collections import Counter
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.harness.client import OverHttp

LOSS = 1 / 5


@contextmanager
def lossy_proxy(url):
    """Gives the proxy's URL, and a count of what became of the requests."""
    upstream, dice, fates = OverHttp(url), random.Random(7), Counter()

    class Line(BaseHTTPRequestHandler):
        """It speaks HTTP/1.0, so to return without a word is to drop the connection."""

        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if dice.random() < LOSS:
                return fates.update(["request lost"])
            headers = {name.title(): value for name, value in self.headers.items() if name.lower() != "accept-encoding"}
            answer = upstream(self.command, self.path, body or None, headers)
            if dice.random() < LOSS:
                return fates.update(["answer lost"])
            fates.update(["replayed" if "Idempotent-Replayed" in answer.headers else "answered"])
            with suppress(ConnectionError):
                self.send_response_only(answer.status)
                self.send_header("Content-Type", answer.headers["Content-Type"])
                self.send_header("Content-Length", len(answer.body))
                self.end_headers()
                self.wfile.write(answer.body)
            return None

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Line) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}", fates
        finally:
            proxy.shutdown()
