"""Mistakes that must each give one clear message and no write."""

from __future__ import annotations

import json
import re

from controller import create
from sshd import closed_port


def message_of(ansible, cloud, task):
    run = ansible.play(task).fails()

    (failure,) = re.findall(r"^fatal: .*? => (.*)$", run.stdout, re.MULTILINE)
    result = json.loads(failure)
    assert result["changed"] is False
    assert not re.search(r"Traceback|goroutine|MODULE FAILURE|\[WARNING\]", run.output), run.output
    assert cloud.env["GCP_ACCESS_TOKEN"] not in run.output
    assert cloud.writes == 0
    return result["msg"]


def test_a_typo_names_the_nearest_option(ansible, cloud):
    message = message_of(ansible, cloud, create(node_config={"machine_typ": "e2-small"}))

    assert "node_config.machine_typ" in message
    assert "machine_type" in message


def test_a_wrong_type_names_the_option_and_the_type(ansible, cloud):
    message = message_of(ansible, cloud, create(initial_node_count="many"))

    assert "initial_node_count" in message
    assert re.search("integer|whole number", message), message


def test_a_missing_credential_says_how_to_give_one(ansible, cloud):
    del ansible.env["GCP_ACCESS_TOKEN"]

    message = message_of(ansible, cloud, create())

    assert "credential" in message
    assert "service_account_file" in message


def test_an_unreachable_endpoint_is_named(ansible, cloud):
    with closed_port() as port:
        message = message_of(ansible, cloud, create(api_endpoints={"container": f"http://127.0.0.1:{port}/"}))

    assert f"127.0.0.1:{port}" in message
    assert "refused" in message
