"""The engine alone, in instructions and in time."""

import json
import re
import subprocess
from pathlib import Path

from . import inputs
from .timing import ROOT, RUNS

COUNT = ROOT / "target/release/examples/count"
# Actors, ticks, and the side of the square that they stand in.
FIGHTS = {"duel": (2, 200_000, 500), "crowd": (200, 5_000, 4_000), "horde": (2_000, 600, 12_500)}
# The client's own code, in instructions per actor and tick. docs/performance.md has the method.
STOCK_REFERENCES = {"duel": 864, "crowd": 7_100, "horde": 51_474}
GAME_REFERENCES = {"skirmish": 6_793, "town": 34_841}


def instructions(*arguments: object) -> int:
    valgrind = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null"]
    command = [*valgrind, *map(str, [COUNT, *arguments])]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return int(re.findall(r"Collected : (\d+)", report)[0])


def tick(case: Path, pack: Path, reference: int | None = None) -> None:
    runs = [json.loads(subprocess.check_output([COUNT, case, pack])) for _ in range(RUNS)]
    actor_ticks, seconds = runs[0]["actor_ticks"], min(run["seconds"] for run in runs)
    cost = (instructions(case, pack) - instructions(case, pack, 1)) / actor_ticks
    fewer = f", {reference / cost:.1f} times fewer than the client's code" if reference else ""
    print(
        f"{case.stem} on {pack.name}: {seconds / actor_ticks * 1e9:.0f} ns and {cost:.0f} "
        f"instructions per actor and tick{fewer}; records {runs[0]['records']}"
    )


def loading(pack: Path) -> None:
    loads = [json.loads(subprocess.check_output([COUNT, "--load", pack])) for _ in range(3 * RUNS)]
    milliseconds = min(load["seconds"] for load in loads) * 1000
    print(f"loading the player races of {pack.name}: {milliseconds:.1f} ms")


def on_built_in_packs(work: Path) -> None:
    for name, reference in GAME_REFERENCES.items():
        tick(Path(__file__).with_name(f"{name}.yaml"), inputs.FIELD, reference)
    for characters in [20, 200, 2000]:
        tick(inputs.city(work / f"city-{characters}.yaml", characters), inputs.FIELD)
    for name, size in FIGHTS.items():
        tick(inputs.fight(work / f"{name}.yaml", *size), inputs.LAB)
    loading(inputs.LAB)


def on_stock(pack: Path, workloads: Path) -> None:
    for name, reference in STOCK_REFERENCES.items():
        tick(workloads / f"{name}.yaml", pack, reference)
    loading(pack)
