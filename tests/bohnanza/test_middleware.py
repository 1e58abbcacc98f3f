import gzip
import json

import urllib3


def test_answers_are_compressed_for_those_who_ask(server):
    url = f"{server.url}/api/v1/rules"
    packed = urllib3.request("GET", url, headers={"Accept-Encoding": "gzip"}, decode_content=False)
    assert packed.headers["Content-Encoding"] == "gzip"
    assert json.loads(gzip.decompress(packed.data)) == urllib3.request("GET", url).json()


def test_cors_is_by_a_setting(server, serve):
    def allowed(at, origin):
        asks = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        headers = urllib3.request("OPTIONS", f"{at.url}/api/v1/games", headers=asks).headers
        return headers.get("Access-Control-Allow-Origin"), "idempotency-key" in headers.get(
            "Access-Control-Allow-Headers", ""
        )

    open_to_one = serve(BOHNANZA_CORS_ORIGINS="https://App.example/, https://other.example")
    assert allowed(open_to_one, "https://app.example") == ("https://app.example", True)
    assert allowed(open_to_one, "https://evil.example") == allowed(server, "https://app.example") == (None, False)
