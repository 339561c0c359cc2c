#!/usr/bin/env python3
"""Prints the figures of docs/performance.md. Needs Linux, with valgrind, jq, zcat and GNU time."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from benchmarks import commands, engine, inputs, limits
from benchmarks.timing import ROOT

PARTS = ["engine", "check", "findings", "godot", "traces", "growth", "limits", "tests"]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="print only these parts")
    parser.add_argument(
        "--suite", type=Path, action="append", default=[], help="a further suite to time check on"
    )
    parser.add_argument(
        "--stock",
        type=Path,
        nargs=2,
        metavar=("PACK", "WORKLOADS"),
        help="the stock pack, and a folder with duel.yaml, crowd.yaml and horde.yaml for it",
    )
    return parser.parse_args()


def print_part(part: str, options: argparse.Namespace, work: Path) -> None:
    match part:
        case "engine":
            engine.on_built_in_packs(work)
            if options.stock:
                engine.on_stock(*options.stock)
        case "check":
            built_in = [inputs.suite_on(work / pack, pack) for pack in ["lab", "field"]]
            for suite in built_in + options.suite:
                commands.check(suite)
        case "findings":
            commands.findings()
        case "godot":
            commands.godot(work)
        case "traces":
            commands.traces(work)
        case "growth":
            commands.growth(work)
        case "limits":
            limits.try_each(work)
        case "tests":
            commands.cold_tests(work)


def main() -> None:
    options = parse_options()
    build = ["cargo", "build", "-q", "--release", "--bin", "m2parity", "--example", "count"]
    subprocess.run(build, cwd=ROOT, check=True)
    for part in options.only or PARTS:
        with tempfile.TemporaryDirectory() as work:
            print_part(part, options, Path(work))


if __name__ == "__main__":
    main()
