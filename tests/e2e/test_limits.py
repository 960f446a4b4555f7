"""Input and replies without end are refused by an executable whose memory and processor time are capped."""

from __future__ import annotations

import contextlib
import itertools
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cloud import ZONE
from tools import ROOT, require

CAPS = "ulimit -d 1048576 -t 30"  # KiB and seconds


class Endless(BaseHTTPRequestHandler):
    pages = itertools.count(1)

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        if "nodeGroups" in self.path:
            self.wfile.write(json.dumps({"nextPageToken": str(next(self.pages))}).encode())
            return
        with contextlib.suppress(OSError):
            while True:
                self.wfile.write(b" " * 2**20)

    def log_message(self, *_):
        pass


@pytest.fixture
def endless():
    with ThreadingHTTPServer(("127.0.0.1", 0), Endless) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def nested(depth):
    return {"a": nested(depth - 1)} if depth else {}


CASES = {
    "args": ("gcp_container_cluster", lambda: {"name": "web", "description": "x" * 40 * 2**20}, "larger than 16 MiB"),
    "nesting": ("gcp_container_cluster", lambda: {"name": "web", "node_config": nested(200)}, "more than 64 levels"),
    "reply": ("gcp_container_cluster", lambda: {"name": "web"}, "the reply is larger than 256 MiB"),
    "paging": ("gcp_compute_node_group_info", dict, "does not end after 2000 pages"),
}


@pytest.mark.parametrize("limit", CASES)
def test_past_a_limit_comes_a_refusal(cloud, endless, tmp_path, limit):
    module, options, refusal = CASES[limit]
    args = tmp_path / "args.json"
    endpoints = {"container": endless, "compute": endless}
    args.write_text(json.dumps({"zone": ZONE, "api_endpoints": endpoints, **options()}))

    run = subprocess.run(
        [require("bash"), "-c", f'{CAPS} && exec "$@"', "capped", ROOT / "bin" / module, args],
        env={**cloud.env, "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )

    assert (run.returncode, run.stderr) == (1, "")
    assert refusal in json.loads(run.stdout)["msg"]
