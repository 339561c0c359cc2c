#!/usr/bin/env python3
"""Prints the figures of docs/performance.md. Needs Linux, with valgrind, jq, zcat and GNU time."""

import argparse
import json
import random
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAB = ROOT / "cases/assets/lab"
BINARY = ROOT / "target/release/m2parity"
COUNT = ROOT / "target/release/examples/count"
# Actors, ticks, and the side of the square that they stand in.
WORKLOADS = {"duel": (2, 200_000, 500), "crowd": (200, 5_000, 4_000), "horde": (2_000, 600, 12_500)}
RUNS = 5


def line(*words: object) -> str:
    return shlex.join(map(str, words))


def measure(command: str, runs: int = RUNS) -> tuple[float, float]:
    """The best of several runs, as seconds and peak megabytes. Exit status 1 is no failure."""
    results = []
    for _ in range(runs):
        began = time.perf_counter()
        ran = subprocess.run(
            ["time", "-f", "%M", "sh", "-c", command],
            check=False,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        if ran.returncode > 1:
            raise SystemExit(f"{command}\n{ran.stderr.decode()}")
        results.append((time.perf_counter() - began, int(ran.stderr.split()[-1]) / 1024))
    return min(results)


def race(what: str, ours: str, yardstick: str, theirs: str) -> None:
    (seconds, megabytes), (other, _) = measure(ours), measure(theirs, 3)
    print(
        f"{what}: {seconds:.3f} s, {megabytes:.0f} MB; "
        f"{yardstick}: {other:.3f} s; {other / seconds:.1f} times as fast"
    )


def write_workload(file: Path, actors: int, ticks: int, side: int) -> None:
    """Pairs of a fighter and a hound, each attacking the other."""
    chance, spawns, steps = random.Random(actors), [], []
    for pair in range(actors // 2):
        x, y = chance.randrange(side), chance.randrange(side)
        spawns.append(f"id: p{pair}, race: 0, mode: ONEHAND_SWORD, at: [{x}, {y}, 0]")
        spawns.append(f"id: m{pair}, race: 101, at: [{x}, {y - 150}, 0], facing: 180")
        for actor, every, action in [
            (f"p{pair}", chance.randrange(20, 30), "combo_input"),
            (f"p{pair}", chance.randrange(500, 650), "use_skill, motion: SKILL_3, skill: 3"),
            (f"m{pair}", chance.randrange(150, 200), "attack, facing: 180"),
        ]:
            steps.append(
                f"tick: {chance.randrange(every // 4)}, until: {ticks - 1}, every: {every}, "
                f"actor: {actor}, do: {action}"
            )
    lists = "".join(
        f"{key}:\n" + "".join(f"  - {{ {item} }}\n" for item in items)
        for key, items in [("actors", spawns), ("steps", steps)]
    )
    file.write_text(f"title: {actors} actors fighting\nassets: lab\nticks: {ticks}\n{lists}")


def instructions(*arguments: object) -> int:
    command = [
        "valgrind",
        "--tool=callgrind",
        "--callgrind-out-file=/dev/null",
        *map(str, [COUNT, *arguments]),
    ]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return int(re.findall(r"Collected : (\d+)", report)[0])


def engine(workloads: Path, pack: Path) -> None:
    for name in WORKLOADS:
        case = workloads / f"{name}.yaml"
        runs = [json.loads(subprocess.check_output([COUNT, case, pack])) for _ in range(RUNS)]
        ticks, seconds = runs[0]["actor_ticks"], min(run["seconds"] for run in runs)
        cost = (instructions(case, pack) - instructions(case, pack, 1)) / ticks
        print(
            f"{name}: {cost:.0f} instructions and {seconds / ticks * 1e9:.0f} ns per actor-tick; "
            f"records {runs[0]['records']}"
        )
    loads = [
        json.loads(subprocess.check_output([COUNT, "--load", pack]))["seconds"]
        for _ in range(3 * RUNS)
    ]
    print(f"loading the player races: {min(loads) * 1000:.1f} ms")


def check(suite: Path) -> None:
    command = line(BINARY, "check", "--suite", suite)
    goldens = f"find {line(suite / 'golden')} -name '*.jsonl*' -exec zcat -f {{}} + | jq -c ."
    race("check", command, "zcat and jq", goldens)
    for transport in ["stdio", "tcp"]:
        served = f"{command} " + line("--subject", line(BINARY, "serve"), "--transport", transport)
        race(f"  through serve by {transport}", served, "in process", command)


def traces(case: Path, pack: Path, work: Path) -> None:
    golden, alike, other = (work / f"{name}.jsonl" for name in ["golden", "alike", "other"])
    copy = f"jq -c . {line(golden)} > {line(work / 'copy')}"
    race("run crowd", f"{line(BINARY, 'run', case, '--assets', pack)} > {line(golden)}", "jq", copy)
    before, time_key, after = golden.read_bytes().rpartition(b'"time":')
    alike.write_bytes(before + time_key + b"1" + after)
    subprocess.run(f"jq -cS . {line(alike)} > {line(other)}", shell=True, check=True)
    size = f"{golden.stat().st_size / 1e6:.0f} MB"
    race(
        f"diff of {size}, keys sorted",
        line(BINARY, "diff", golden, other),
        "jq",
        line("jq", "-c", ".", golden),
    )


def grown_suite(folder: Path, copies: int) -> Path:
    """The core suite, with each case several times."""
    shutil.copytree(LAB, folder / "cases/assets/lab")
    for copy in range(copies):
        for part in ["cases", "golden"]:
            shutil.copytree(
                ROOT / part, folder / part / str(copy), ignore=shutil.ignore_patterns("assets")
            )
    return folder


def grown_pack(folder: Path, races: int) -> Path:
    """The lab pack, with many more kinds of hound."""
    shutil.copytree(LAB, folder)
    for number in range(races):
        shutil.copytree(LAB / "ymir work/monster/hound", folder / f"ymir work/monster/h{number}")
        (folder / f"ymir work/monster/h{number}/hound.msm").rename(
            folder / f"ymir work/monster/h{number}/h{number}.msm"
        )
    with (folder / "root/npclist.txt").open("a") as names:
        names.writelines(f"\n{40000 + number}\th{number}" for number in range(races))
    return folder


def growth(work: Path) -> None:
    rows: dict[str, list[str]] = {}
    for scale in [1, 10]:
        suite, pack = (
            grown_suite(work / f"suite{scale}", scale),
            grown_pack(work / f"pack{scale}", 300 * scale),
        )
        faulty = ["--subject", line(BINARY, "serve", "--mistake", "queue-ignores-blend")]
        commands: dict[str, list[object]] = {
            "matrix": ["matrix", "--suite", suite],
            "matrix, failing subject": ["matrix", "--suite", suite, *faulty],
            "matrix --html": ["matrix", "--suite", suite, "--html", work / "report.html"],
            "check --rollback 8": ["check", "--suite", suite, "--rollback", 8],
            "hunt": [
                "hunt",
                "--subject",
                line(BINARY, "serve"),
                "--cases",
                3000 * scale,
                "--time",
                3600,
            ],
            "lint": ["lint", pack],
            "tour": ["tour", pack, "--out", work / f"tour{scale}", "--force"],
        }
        for name, arguments in commands.items():
            seconds, megabytes = measure(line(BINARY, *arguments), 2)
            rows.setdefault(name, []).append(f"{seconds:.2f} s, {megabytes:.0f} MB")
    for name, (usual, tenfold) in rows.items():
        print(f"{name}: {usual}; at ten times the input: {tenfold}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--stock", type=Path, help="a suite on real game data, whose pack is cases/assets/stock"
    )
    parser.add_argument(
        "--workloads",
        type=Path,
        help="a folder with duel.yaml, crowd.yaml and horde.yaml for that pack",
    )
    options = parser.parse_args()
    if bool(options.stock) != bool(options.workloads):
        parser.error("--stock and --workloads go together")
    subprocess.run(
        ["cargo", "build", "-q", "--release", "--bin", "m2parity", "--example", "count"],
        cwd=ROOT,
        check=True,
    )
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        for name, size in WORKLOADS.items():
            write_workload(work / f"{name}.yaml", *size)
        workloads, pack = (
            (options.workloads, options.stock / "cases/assets/stock")
            if options.stock
            else (work, LAB)
        )
        engine(workloads, pack)
        check(options.stock or ROOT)
        traces(workloads / "crowd.yaml", pack, work)
        if not options.stock:
            growth(work)


if __name__ == "__main__":
    main()
