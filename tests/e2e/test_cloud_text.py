"""Text from a cloud stays text: it is not run as a template, read as another type or obeyed by the terminal."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path

from cloud import ZONE, Cloud
from controller import CLUSTER, Controller, create
from tools import PATIENCE_SECONDS

TEXTS = [
    '#jinja2:variable_start_string:"[%"\n[% 7*191 }}',
    '#jinja2:variable_start_string:"<<",variable_end_string:">>"\n<< 7*191 >>',
    '#jinja2:line_statement_prefix:"@"\n@ if true\nx\n@ endif',
    *("{{ 7*191 }}", "{% if true %}x{% endif %}", "{# x #}", '{"a": 1}', "[1]", "a #b", "a: b", "- a", "a\\b", "'"),
    *("1.0e+400", "1e3", "1_0.0e+1", "0x" + "f" * 20, "0b" + "1" * 70, "0o7", "1:20", "12\n", ".inf", "-", "+1"),
    *("~", "null", "True", "no", "=", "<<", "!", "*", "&", "2001-13-45", "2001-12-14t21:59:43 -5", "2001-1-1\t1:00:00"),
    *(" a\nb", "\ta\nb", "\n\na", "a\n\n", "a \nb", "a\n- name: b", "a\r\nb", "\x1b[2J", "a\x85b", "a\u2028b", "é😀"),
]
ESCAPES = "\x1b[2J\x9b2J\u202e"


def edit_cluster(cloud: Cloud, patch: object) -> None:
    cloud.call("POST", "/_emulator/edit-cluster", json.dumps({"location": ZONE, "cluster": "web", "patch": patch}))


def test_an_export_keeps_every_text(ansible: Controller, cloud: Cloud) -> None:
    values = {f"key{number}": text for number, text in enumerate(TEXTS)} | dict.fromkeys(TEXTS, "value")
    ansible.play(create()).succeeds()
    pool = cloud.clusters()["web"]["nodePools"][0]
    pool["config"]["metadata"] |= values
    edit_cluster(cloud, {"description": TEXTS[0], "nodePools": [pool]})
    dest, writes = str(ansible.folder / "web.yml"), cloud.writes
    export = {"kind": "gcp_container_cluster", "name": "web", "location": ZONE, "dest": dest}

    run = ansible.play(
        {"cloudkube.clusters.cluster_export": export, "register": "export"},
        {"ansible.builtin.include_tasks": dest},
        {CLUSTER: f"{{{{ export.tasks[0]['{CLUSTER}'] }}}}"},
        {"cloudkube.clusters.gcp_container_node_pool": "{{ (export.tasks[1].values() | select('mapping')) | first }}"},
    ).succeeds()

    assert "key0" in Path(dest).read_text(encoding="utf-8")
    assert "changed=1" in run.stdout, run.output
    assert cloud.writes == writes


def test_an_export_keeps_an_addons_numbers(ansible: Controller, cloud: Cloud) -> None:
    cloud.call("POST", "/_emulator/ack-cluster", json.dumps({"name": "shop"}))
    config = '{"small": 1e-7, "large": 1E21, "text": "1.0e+400"}'
    dest = str(ansible.folder / "shop.yml")
    addons = {"cluster_name": "shop", "addons": [{"name": "logtail-ds", "config": config}]}

    ansible.play(
        {"cloudkube.clusters.ali_cs_cluster_addons": addons},
        {"cloudkube.clusters.cluster_export": {"kind": "ali_cs_cluster_addons", "cluster": "shop", "dest": dest}},
    ).succeeds()
    writes = cloud.writes

    run = ansible.play({"ansible.builtin.include_tasks": dest}).succeeds()

    assert "small: 1.0e-7" in Path(dest).read_text(encoding="utf-8")
    assert "changed=0" in run.stdout, run.output
    assert cloud.writes == writes


def test_control_characters_do_not_reach_the_terminal(ansible: Controller, cloud: Cloud) -> None:
    ansible.play(create(master_version="1.32")).succeeds()
    pool = {**cloud.clusters()["web"]["nodePools"][0], "name": f"pool{ESCAPES}"}
    edit_cluster(cloud, {"resourceLabels": {f"key{ESCAPES}": ESCAPES}, "description": ESCAPES, "nodePools": [pool]})
    inventory = ansible.folder / "clusters.yml"
    inventory.write_text(json.dumps({"plugin": "cloudkube.clusters.clusters", "projects": [cloud.env["GCP_PROJECT"]]}))
    spec = {"cluster": {"description": "new", "resource_labels": {}}}
    flags = ("-i", str(inventory), "--check", "-e", json.dumps({"cluster_spec": spec, "upgrade_version": "1.33"}))

    outputs = [
        ansible.play(create(resource_labels={}), flags=["--check", "--diff"]).succeeds().output,
        *(ansible.command("ansible-playbook", f"cloudkube.clusters.{name}", *flags) for name in ("drift", "upgrade")),
    ]

    for output in outputs:
        assert "2J" in output
        assert not {"\x1b", "\x9b", "\u202e"} & set(output), ascii(output)


def test_an_inventory_filter_without_a_value_is_an_error(ansible: Controller) -> None:
    inventory = ansible.folder / "clusters.yml"
    for line in ("labels: {env: }", "filters:"):
        inventory.write_text(f"plugin: cloudkube.clusters.clusters\n{line}\n")
        argv = [ansible.programs / "ansible-inventory", "-i", inventory, "--list"]
        done = subprocess.run(
            argv, env=ansible.env, input="", capture_output=True, text=True, timeout=PATIENCE_SECONDS, check=False
        )
        assert "has no value" in " ".join(done.stderr.split()), done.stderr
