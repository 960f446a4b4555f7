"""Measures the collection beside google.cloud, on the emulator. Run it with `make bench`."""

from __future__ import annotations

import argparse
import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from figures import Figures
from fleet_rows import FORKS, LATENCY_MS, POOLS, drift_check, inventory, large_fleet, parallel_changes
from rig import BenchError, installed_peer
from rows import OPERATION_SECONDS, POOL_SECONDS, STACK_POOLS, create, no_change_task, peak_memory, stack

ROWS: dict[str, tuple[str, Callable[[float], Figures]]] = {
    "task": ("A no-change task through ansible-playbook", no_change_task),
    "memory": ("Peak memory of the module", peak_memory),
    "create": (f"One create, with operations of about {OPERATION_SECONDS} s", create),
    "drift": (f"A drift check with {FORKS} forks", drift_check),
    "inventory": (f"ansible-inventory at {LATENCY_MS} ms a request", inventory),
    "fleet": (f"cluster_fleet in check mode, {POOLS} pools a cluster, {LATENCY_MS} ms a request", large_fleet),
    "writes": (f"cluster_fleet with one change of {OPERATION_SECONDS} s to each cluster", parallel_changes),
    "stack": (f"{STACK_POOLS} new pools in a GKE cluster, with operations of {POOL_SECONDS} s", stack),
}


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.*)", cpuinfo.read_text() if cpuinfo.exists() else "", re.MULTILINE)
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    processor = model[1] if model else platform.machine()
    return f"{platform.system()}, {os.cpu_count()} cores of {processor}, {memory:.0f} GiB"


def describe_software() -> str:
    ansible = subprocess.check_output(["ansible-playbook", "--version"], stdin=subprocess.DEVNULL, text=True)
    peer = json.loads((installed_peer() / "MANIFEST.json").read_text())["collection_info"]["version"]
    return f"{ansible.splitlines()[0]}, google.cloud {peer}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="row", help=f"any of {', '.join(ROWS)}; the default is all")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the counts of tasks, clusters and rounds")
    args = parser.parse_args()
    if unknown := [name for name in args.rows if name not in ROWS]:
        parser.error(f"no such row: {', '.join(unknown)}")
    if not 0 < args.scale < float("inf"):
        parser.error("--scale must be a number above 0")

    print(describe_machine(), describe_software(), sep="\n")
    print(f"Scale {args.scale:g}. A repeated figure is the median, with the range in brackets.")
    for name in args.rows or ROWS:
        title, measure = ROWS[name]
        print(f"\n{title} (load average before: {os.getloadavg()[0]:.1f})", flush=True)
        for what, figure in measure(args.scale):
            print(f"  {what:<60}{figure}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except BenchError as error:
        sys.exit(f"error: {error}")
