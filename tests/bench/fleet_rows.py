"""The measurements of many clusters. Each takes the scale and yields (what, figure) pairs."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence

from figures import Figures, ratio, scaled, summary
from rig import FLOOR, OURS, PEER, ROOT, Rig, Run, new_rig, require
from rows import OPERATION_SECONDS, task
from tree_memory import watch_memory

FORKS = 20
LATENCY_MS = 50
CLUSTERS_PER_PROJECT = 100
POOLS = 3


def stack_of(cluster: Mapping[str, str], env: str, pools: int = 0) -> dict[str, object]:
    stack: dict[str, object] = {"project": cluster["project"], "location": cluster["location"]}
    stack["cluster"] = {"name": cluster["name"], "resource_labels": {"env": env}}
    if pools:
        pool = {"node_count": 1, "config": {"machine_type": "e2-medium"}}
        stack["node_pools"] = [{"name": f"pool-{number}", **pool} for number in range(pools)]
    return stack


def fleet_task(rig: Rig, stacks: Sequence[object], changed: int, **options: object) -> dict[str, object]:
    """Return a task that fails unless that many stacks change."""
    return {
        "cloudkube.clusters.cluster_fleet": {"provider": "gke", "stacks": stacks, **rig.auth, **options},
        "register": "fleet",
        "failed_when": f"fleet is failed or fleet.summary.changed != {changed}",
    }


def drift_check(scale: float) -> Figures:
    count = scaled(500, scale)
    yield "clusters", str(count)
    with new_rig(clusters=count, projects=scaled(5, scale)) as rig:
        differing = {cluster["name"] for cluster in rig.fleet[::10]}
        hosts = {
            cluster["name"]: {
                **{f"cluster_{field}": value for field, value in cluster.items()},
                "cluster_provider": "gke",
                "cluster_auth": rig.auth,
                "cluster_spec": {"cluster": {"resource_labels": {"env": "test" if differs else "prod"}}},
            }
            for cluster in rig.fleet
            for differs in (cluster["name"] in differing,)
        }
        inventory, forks = rig.inventory("fleet", hosts), f"--forks={FORKS}"
        cluster = {
            **{field: f"{{{{ cluster_{field} }}}}" for field in rig.fleet[0]},
            "resource_labels": "{{ cluster_spec.cluster.resource_labels }}",
        }

        def play(module: str, *flags: str) -> Run:
            return rig.play([task(rig, module, cluster)], forks, *flags, inventory=inventory)

        ours = play(OURS, "--check").expect(ok=count, changed=len(differing)).expect_reads(count)
        floor = play(FLOOR).expect(ok=count)
        stacks = [stack_of(cluster, "test" if cluster["name"] in differing else "prod") for cluster in rig.fleet]
        fleets, playbooks = [], []
        for _round in range(scaled(5, scale)):
            fleet = (
                rig.play([fleet_task(rig, stacks, len(differing))], "--check").expect(ok=1, changed=1).expect_reads(1)
            )
            playbook = rig.run("ansible-playbook", "-i", inventory, forks, "cloudkube.clusters.drift").expect_reads(1)
            verdict = f"Clusters that differ: {len(differing)} of {count}"
            require(verdict in playbook.stdout, f"the drift playbook did not say: {verdict}")
            fleets.append(fleet.seconds)
            playbooks.append(playbook.seconds)
        # Check mode skips the peer's module, so it runs for real, and last in case it writes.
        peer = play(PEER)
        peer.expect(ok=count, changed=peer.recap["changed"])
        require(peer.traffic["api_requests"] >= count, "the peer did not read every cluster")

    for side, run in {"our task for each host": ours, "google.cloud": peer}.items():
        yield side, f"{run.seconds:.1f} s, found {run.recap['changed']} of {len(differing)} differences"
    yield "debug", f"{floor.seconds:.1f} s"
    yield "cluster_fleet", summary(fleets, "s", 2)
    yield (
        "  its API requests, and token requests",
        f"{fleet.traffic['api_requests']}, {fleet.traffic['token_requests']}",
    )
    yield "our drift playbook", summary(playbooks, "s", 2)
    yield "google.cloud / our task for each host", ratio([peer.seconds], [ours.seconds])
    yield "google.cloud / cluster_fleet", ratio([peer.seconds], fleets)
    yield "google.cloud / our drift playbook", ratio([peer.seconds], playbooks)


def inventory(scale: float) -> Figures:
    totals = []
    for projects in (scaled(50, scale), scaled(5, scale)):
        count = projects * CLUSTERS_PER_PROJECT
        whole, grouped, alone = [], [], []
        with new_rig(clusters=count, projects=projects, latency_ms=LATENCY_MS) as rig:
            options = {"projects": sorted({cluster["project"] for cluster in rig.fleet}), **rig.auth}
            source = rig.write("bench.clusters.yml", {"plugin": "cloudkube.clusters.clusters", **options})
            keyed = {"plugin": "cloudkube.clusters.clusters", "keyed_groups": [{"key": "cluster_labels.env"}]}
            keyed_source = rig.write("keyed.clusters.yml", {**keyed, **options})
            args = rig.write("args.json", {"_ansible_module_name": "cluster_inventory", **options})
            (executable,) = (ROOT / "bin").glob("cloudkube_clusters_*")
            for _round in range(scaled(3, scale)):
                run = rig.run("ansible-inventory", "-i", source, "--list").expect_reads(projects)
                require(len(json.loads(run.stdout)["_meta"]["hostvars"]) == count, "the inventory lacks hosts")
                whole.append(run.seconds)
                keyed_run = rig.run("ansible-inventory", "-i", keyed_source, "--list")
                require(len(json.loads(keyed_run.stdout)["_prod"]["hosts"]) == count, "the keyed group lacks hosts")
                grouped.append(keyed_run.seconds)
                bare = rig.run(executable, args)
                require(len(json.loads(bare.stdout)["clusters"]) == count, "the executable's list lacks clusters")
                alone.append(bare.seconds)
        totals.append(whole)
        yield f"{count} clusters, {CLUSTERS_PER_PROJECT} a project", summary(whole, "s", 2)
        yield "  our executable alone", summary(alone, "s", 2)
        yield "  with a keyed group", summary(grouped, "s", 2)
        yield "  API requests", str(run.traffic["api_requests"])
    yield "large / small", ratio(*totals)


def large_fleet(scale: float) -> Figures:
    totals = []
    for projects in (scaled(50, scale), scaled(5, scale)):
        count = projects * CLUSTERS_PER_PROJECT
        with new_rig(clusters=count, projects=projects, latency_ms=LATENCY_MS, pools=POOLS) as rig:
            stacks = [stack_of(cluster, "prod" if i % 10 else "test", POOLS) for i, cluster in enumerate(rig.fleet)]
            tasks = [fleet_task(rig, stacks, count // 10)]
            runs = [
                rig.play(tasks, "--check").expect(ok=1, changed=1).expect_reads(1) for _round in range(scaled(3, scale))
            ]
            # A run of its own, because watching takes time.
            with watch_memory() as peaks:
                rig.play(tasks, "--check").expect(ok=1, changed=1)
        totals.append([run.seconds for run in runs])
        yield f"{count} clusters, {CLUSTERS_PER_PROJECT} a project", summary(totals[-1], "s", 2)
        yield "  API requests", str(runs[0].traffic["api_requests"])
        for what, peak in peaks.items():
            yield f"  peak memory of {what}", f"{peak / 2**20:.0f} MiB"
    yield "large / small", ratio(*totals)


def parallel_changes(scale: float) -> Figures:
    counts = (scaled(100, scale), 1)
    seconds: tuple[list[float], list[float]] = ([], [])
    with new_rig(clusters=sum(counts), operation_ms=OPERATION_SECONDS * 1000) as rig:
        for number in range(scaled(3, scale)):
            for clusters, samples in zip((rig.fleet[:-1], rig.fleet[-1:]), seconds):
                stacks = [stack_of(cluster, f"round-{number}") for cluster in clusters]
                run = rig.play([fleet_task(rig, stacks, len(stacks), parallelism=100)]).expect(ok=1, changed=1)
                require(run.traffic["writes"] == len(stacks), "each cluster should have had one write")
                require(run.seconds > OPERATION_SECONDS, "the task did not wait for its operations")
                samples.append(run.seconds)
    yield f"{counts[0]} clusters", summary(seconds[0], "s", 2)
    yield "one cluster", summary(seconds[1], "s", 2)
    yield "many / one", ratio(*seconds)
