"""The measurements of one task. Each takes the scale and yields (what, figure) pairs."""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping
from datetime import datetime, timezone
from pathlib import Path
from statistics import median

from figures import Figures, ratio, scaled, summary
from rig import FLOOR, OURS, PEER, PEER_PYTHON, ROOT, Rig, Run, new_rig, require

SIDES = {OURS: "ours", PEER: "google.cloud", FLOOR: "debug"}
# What the seeded clusters have, in options that both modules accept.
SPEC = {"initial_node_count": 1, "resource_labels": {"env": "prod"}}
OPERATION_SECONDS = 5
STACK_POOLS = 10
POOL_SECONDS = 2


def task(rig: Rig, module: str, cluster: Mapping[str, object]) -> dict[str, object]:
    return {module: {"msg": cluster["name"]} if module == FLOOR else {**SPEC, **rig.auth, **cluster}}


def bare_module(rig: Rig) -> list[object]:
    """Return the command that runs our no-change task without Ansible."""
    return [ROOT / "bin/gcp_container_cluster", rig.write("args.json", task(rig, OURS, rig.fleet[0])[OURS])]


def expect_no_change(run: Run) -> Run:
    result = json.loads(run.stdout)
    require(result["changed"] is False and result["status"] == "RUNNING", f"unexpected result: {run.stdout}")
    return run.expect_reads(1)


def no_change_task(scale: float) -> Figures:
    extra_tasks = {OURS: scaled(100, scale), PEER: scaled(10, scale), FLOOR: scaled(100, scale)}
    samples: dict[str, list[float]] = {module: [] for module in SIDES}
    with new_rig(clusters=1) as rig:

        def seconds(module: str, count: int) -> float:
            run = rig.play([task(rig, module, rig.fleet[0])] * count)
            return run.expect(ok=count).expect_reads(0 if module == FLOOR else count).seconds

        for module in SIDES:
            seconds(module, 1)  # Fills the caches.
        # The sides take turns, so that a burst of other work does not strike one alone.
        for _round in range(scaled(5, scale)):
            for module, extra in extra_tasks.items():
                samples[module].append((seconds(module, 1 + extra) - seconds(module, 1)) / extra * 1000)
        alone = [expect_no_change(rig.run(*bare_module(rig))).seconds * 1000 for _round in range(scaled(50, scale))]

    for module, side in SIDES.items():
        yield side, summary(samples[module], "ms", 1)
    yield "our executable alone", summary(alone, "ms", 1)
    yield "google.cloud / ours", ratio(samples[PEER], samples[OURS])
    yield "ours / debug", ratio(samples[OURS], samples[FLOOR])


def peak_memory(scale: float) -> Figures:
    launcher = [sys.executable, "-I", "-S", Path(__file__).with_name("peak_memory.py")]
    with new_rig(clusters=1) as rig:
        # The file that Ansible leaves is the peer's module together with its arguments.
        rig.play([task(rig, PEER, rig.fleet[0])], ANSIBLE_KEEP_REMOTE_FILES="true").expect(ok=1)
        (packed,) = rig.folder.glob("remote-tmp/*/AnsiballZ_*.py")
        commands: dict[str, list[object]] = {OURS: bare_module(rig), PEER: [PEER_PYTHON, packed]}
        for module, argv in commands.items():
            runs = [expect_no_change(rig.run(*launcher, *argv)) for _round in range(scaled(5, scale))]
            yield SIDES[module], summary([int(run.stderr.split()[-1]) / 2**20 for run in runs], "MiB", 1)


def create_once(module: str, operation_ms: int) -> tuple[Run, float]:
    """Return a create's run, and the seconds from its last operation's end to the task's."""
    with new_rig(operation_ms=operation_ms) as rig:
        place = {"project": rig.env["GCP_PROJECT"], "location": "us-central1-a"}
        parent = "/v1/projects/{project}/locations/{location}".format(**place)
        run = rig.play([task(rig, module, {**place, "name": "new"})]).expect(ok=1, changed=1)
        require(rig.get(f"{parent}/clusters/new")["status"] == "RUNNING", "the cluster is not running")
        operations = rig.get(f"{parent}/operations")["operations"]
    (task_end,) = (arrived for arrived, line in run.lines if line.startswith("changed: "))
    return run, task_end - max(epoch_seconds(operation["endTime"]) for operation in operations)


def create(scale: float) -> Figures:
    rounds = scaled(7, scale)
    # The lengths are spread over a second, so that they cannot line up with either side's polls.
    lengths = [OPERATION_SECONDS * 1000 - 500 + (2 * number + 1) * 500 // rounds for number in range(rounds)]
    for module in (OURS, PEER):
        runs, lags = zip(*(create_once(module, length) for length in lengths))
        side = SIDES[module]
        for what, counter in {
            "operations": "writes",
            "connections to the API": "api_connections",
            "connections to the token service": "token_connections",
            "token exchanges": "token_requests",
            "polls": "polls",
        }.items():
            yield f"{side}: {what}", str(max(run.traffic[counter] for run in runs))
        yield f"{side}: from the last operation's end to the task's", summary(list(lags), "s", 2)


def epoch_seconds(timestamp: str) -> float:
    # Python reads at most six of the nine decimals.
    return datetime.strptime(timestamp[:26], "%Y-%m-%dT%H:%M:%S.%f").replace(tzinfo=timezone.utc).timestamp()


def stack(scale: float) -> Figures:
    # The scale leaves the pools alone, because the goals are for this many.
    pools = [{"name": f"pool-{number}", "node_count": 1} for number in range(STACK_POOLS)]
    names = {"default-pool", *(pool["name"] for pool in pools)}
    stacked, looped = [], []
    for _round in range(scaled(3, scale)):
        with new_rig(clusters=2, operation_ms=POOL_SECONDS * 1000) as rig:
            first, second = rig.fleet
            shared = {**rig.auth, "project": first["project"], "location": first["location"]}
            parts = {"provider": "gke", "cluster": {"name": first["name"]}, "node_pools": pools}
            stack_task = {"cloudkube.clusters.cluster_stack": {**shared, **parts}}
            item = {"cluster": second["name"], **{key: f"{{{{ item.{key} }}}}" for key in pools[0]}}
            loop_task = {"cloudkube.clusters.gcp_container_node_pool": {**shared, **item}, "loop": pools}

            rig.play([task(rig, OURS, first)]).expect(ok=1)  # Fills the caches.
            stacked.append(rig.play([stack_task]).expect(ok=1, changed=1).seconds)
            looped.append(rig.play([loop_task]).expect(ok=1, changed=1).seconds)
            for cluster in rig.fleet:
                live = rig.get("/v1/projects/{project}/locations/{location}/clusters/{name}".format(**cluster))
                running = {pool["name"] for pool in live["nodePools"] if pool["status"] == "RUNNING"}
                require(running == names, f"{cluster['name']} runs the pools {sorted(running)}")
            unchanged = rig.play([stack_task]).expect(ok=1).expect_reads(1).traffic

    yield "cluster_stack", summary(stacked, "s", 1)
    yield "gcp_container_node_pool in a loop", summary(looped, "s", 1)
    yield "stack / loop", ratio(stacked, looped)
    yield "an unchanged stack: GKE requests", str(unchanged["gke_requests"])
    yield "an unchanged stack: other API requests", str(unchanged["api_requests"] - unchanged["gke_requests"])
    require(median(stacked) <= median(looped) / 2, "the stack took more than half the time of the loop")
    require(unchanged["gke_requests"] == 1, "an unchanged stack must make exactly one GKE request")
