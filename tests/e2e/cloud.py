"""An emulator of the test's own."""

from __future__ import annotations

import contextlib
import http.client
import json
import shlex
import subprocess
from urllib.parse import urlsplit

from tools import require, wait_until

ZONE = "us-central1-a"


class Cloud:
    def __init__(self, env):
        # Should a module ever ignore its endpoint, the request ends at the emulator and not at a real cloud.
        url = env["CLOUDKUBE_EMULATOR"]
        self.env = {**env, "HTTP_PROXY": url, "HTTPS_PROXY": url, "NO_PROXY": "127.0.0.1"}

    def call(self, method, path, body=None):
        address = urlsplit(self.env["CLOUDKUBE_EMULATOR"]).netloc
        with contextlib.closing(http.client.HTTPConnection(address)) as connection:
            connection.request(method, path, body, headers={"Authorization": f"Bearer {self.env['GCP_ACCESS_TOKEN']}"})
            response = connection.getresponse()
            reply = response.read()
        assert response.status == 200, reply
        return json.loads(reply)

    @property
    def writes(self):
        return self.call("GET", "/_emulator/requests")["writes"]

    def clusters(self):
        reply = self.call("GET", f"/v1/projects/{self.env['GCP_PROJECT']}/locations/-/clusters")
        return {cluster["name"]: cluster for cluster in reply.get("clusters", [])}

    def pools(self, cluster):
        """Map each pool of a GKE cluster to its status."""
        return {pool["name"]: pool["status"] for pool in self.clusters()[cluster]["nodePools"]}

    def inject(self, kind, **match):
        self.call("POST", "/_emulator/faults", json.dumps({"kind": kind, **match}))

    def write_key(self, path):
        path.touch(mode=0o600)
        account = json.dumps({"email": f"tests@{self.env['GCP_PROJECT']}.iam.gserviceaccount.com"})
        path.write_text(json.dumps(self.call("POST", "/_emulator/service-account-key", account)))


@contextlib.contextmanager
def emulator(folder, operation_time):
    env_file = folder / "emulator.env"
    flags = ["-listen", "127.0.0.1:0", "-operation-time", operation_time, "-env-file", env_file]
    with subprocess.Popen([require("cloudkube-emulator"), *flags], stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(env_file.exists, "the emulator")
            words = shlex.split(env_file.read_text(), comments=True)
            yield Cloud(dict(word.split("=", 1) for word in words if word != "export"))
        finally:
            process.terminate()
