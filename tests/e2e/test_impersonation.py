"""A task that acts as another service account."""

from __future__ import annotations

import json

from controller import create

DEPLOYER = "deployer@demo-project.iam.gserviceaccount.com"


def test_writes_come_from_the_impersonated_account(ansible, cloud, tmp_path):
    key = tmp_path / "key.json"
    cloud.write_key(key)
    task = create(service_account_file=str(key), impersonate_service_account=DEPLOYER)

    assert DEPLOYER in ansible.play(task).fails().stdout
    assert cloud.writes == 0

    grant = {"caller": json.loads(key.read_text())["client_email"], "target": DEPLOYER}
    cloud.call("POST", "/_emulator/allow-impersonation", json.dumps(grant))
    earlier = len(cloud.call("GET", "/_emulator/requests")["requests"])
    ansible.play(task).succeeds()

    requests = cloud.call("GET", "/_emulator/requests")["requests"][earlier:]
    assert sum(request["path"].lower().endswith("token") for request in requests) == 1
    assert [request["principal"] for request in requests if request["write"]] == [DEPLOYER]
