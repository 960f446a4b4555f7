"""The inventory plugin on each version of Ansible, with replies that the emulator cannot be made to give."""

from __future__ import annotations

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cloud import ZONE
from tools import PATIENCE_SECONDS

TEMPLATE = "{{ 6 * 7 }}"
TOKEN = "a-token-to-keep-out-of-the-cache"
SHOP = f"gke_fleet_{ZONE}_shop"


def cluster(name, **labels):
    return {
        "name": name,
        "location": ZONE,
        "status": "RUNNING",
        "currentMasterVersion": "1.33.5-gke.1",
        "resourceLabels": labels,
    }


class Fleet:
    def __init__(self, controller):
        self.controller = controller
        self.reply = {"clusters": [cluster("shop", team="web"), cluster("lab")]}
        self.requests = 0
        self.url = None
        self.file = controller.folder / "clusters.yml"
        self.cache = {"cache": True, "cache_plugin": "jsonfile", "cache_connection": str(controller.folder / "kept")}

    def configure(self, **options):
        source = {"projects": ["fleet"], "providers": ["gke"], "api_endpoints": {"container": self.url}}
        self.file.write_text(json.dumps({"plugin": "cloudkube.clusters.clusters", **source, **options}))

    def run(self, program, *args):
        return subprocess.run(
            [self.controller.programs / program, "-i", self.file, *args],
            env=self.controller.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )

    def list(self):
        """Return the names of the hosts, and what Ansible said on one line."""
        done = self.run("ansible-inventory", "--list")
        return sorted(json.loads(done.stdout)["_meta"]["hostvars"]), " ".join(done.stderr.split())


@pytest.fixture
def fleet(ansible):
    fleet = Fleet(ansible)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            fleet.requests += 1
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(fleet.reply).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        fleet.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever).start()
        yield fleet
        server.shutdown()


def test_a_template_in_a_label_stays_text_from_the_cache_too(fleet):
    fleet.reply = {"clusters": [cluster("shop", note=TEMPLATE)]}
    fleet.configure(
        strict=True,
        compose={"copied": "'is ' ~ cluster_labels.note"},
        groups={"literal": "cluster_labels.note | length == 11"},
        keyed_groups=[{"key": "copied", "prefix": "note"}],
        filters=["'*' in cluster_labels.note"],
        **fleet.cache,
    )

    for _run in range(2):
        message = {"msg": "{{ cluster_labels.note }}, {{ copied }}, {{ group_names | join(' ') }}"}
        done = fleet.run("ansible", "all", "-m", "debug", "-a", json.dumps(message))
        assert f"{TEMPLATE}, is {TEMPLATE}, gke literal note_is____6___7___" in done.stdout, done
    assert fleet.requests == 1


def test_the_cache_follows_the_file_and_holds_no_credential(fleet):
    fleet.configure(access_token=TOKEN, **fleet.cache)
    assert len(fleet.list()[0]) == 2

    fleet.configure(access_token=TOKEN, labels={"team": "web"}, **fleet.cache)
    assert fleet.list()[0] == [SHOP]

    kept = "".join(path.read_text() for path in (fleet.controller.folder / "kept").iterdir())
    assert SHOP in kept
    assert TOKEN not in kept


def test_an_unreachable_zone_fails_or_warns_and_is_never_cached(fleet):
    fleet.reply = {"clusters": [cluster("shop")], "missingZones": ["us-east1-b"]}
    fleet.configure()
    hosts, said = fleet.list()
    assert hosts == []
    assert "east1" in said

    fleet.configure(on_error="warn", **fleet.cache)
    hosts, said = fleet.list()
    assert hosts == [SHOP]
    assert "east1" in said

    fleet.reply = {"clusters": [cluster("shop"), cluster("lab")]}
    assert len(fleet.list()[0]) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keyed_group": []}, "Unknown option keyed_group. Did you mean keyed_groups?"),
        ({"filters": ["cluster_verson == '1'"]}, "cluster_verson"),
        ({"filters": ["cluster_name"]}, "neither true nor false"),
        ({"strict": True, "compose": {"team": "cluster_labels.team"}}, "Could not set team"),
    ],
)
def test_a_mistake_in_the_file_leaves_no_host(fleet, options, message):
    fleet.configure(**options)

    hosts, said = fleet.list()

    assert hosts == []
    assert message in said
