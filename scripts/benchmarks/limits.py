"""Inputs past the game level's limits, each of which must be refused soon and in little memory."""

import json
import shutil
import subprocess
import time
from pathlib import Path

from . import inputs
from .timing import BINARY, ROOT

CONFINED = ["prlimit", f"--as={2 << 30}", "timeout", "20"]
HERO = "id: hero, race: 0, main: true, x: 5000, y: 5000"
WOLF = "id: wolf, race: 101, x: 5000, y: 5500"
GAME = "assets: field\nlevel: game\nticks: 20000"


def waiting_packets(work: Path) -> list[object]:
    flood = ["tick: 1, until: 19999, actor: wolf, do: gc_walk_mode, walking: true"] * 90
    return ["run", inputs.write_case(work / "packets.yaml", GAME, [HERO, WOLF], flood)]


def queued_commands(work: Path) -> list[object]:
    from_the_future = "do: gc_move, func: wait, x: 5000, y: 5500, lag: -2000000000"
    steps = [f"tick: 1, until: 19999, actor: wolf, {from_the_future}"]
    return ["run", inputs.write_case(work / "commands.yaml", GAME, [HERO, WOLF], steps)]


def projectiles(work: Path) -> list[object]:
    pack = shutil.copytree(inputs.FIELD, work / "slow-arrows")
    arrow = pack / "ymir work/effect/arrow.msf"
    arrow.write_text(arrow.read_text().replace("2400.000000", "0.001"))
    actors, steps = [HERO], []
    for number in range(200):
        archer, place = f"a{number}", f"x: {1000 + 40 * number}, y: 9000"
        actors.append(f"id: {archer}, race: 102, {place}")
        steps.append(f"tick: 0, actor: {archer}, do: gc_fly_target, target: hero")
        steps.append(
            f"tick: {1 + number // 2}, until: 19999, every: 100, actor: {archer}, "
            f"do: gc_move, func: attack, {place}"
        )
    return ["run", inputs.write_case(work / "arrows.yaml", GAME, actors, steps), "--assets", pack]


def layers(work: Path) -> list[object]:
    head = "assets: field\nroot_motion: true\nticks: 20000"
    steps = ["tick: 0, until: 19999, actor: hero, do: set_loop, motion: RUN, blend: 1000"]
    return ["run", inputs.write_case(work / "layers.yaml", head, ["id: hero, race: 0"], steps)]


def wire_bytes(work: Path) -> list[object]:
    case, exported = "remote/wait", work / "exported"
    subprocess.run([str(BINARY), "export", str(exported), case], check=True, capture_output=True)
    send = json.dumps({"tick": 0, "type": "send", "bytes": "3600" * 3_000_000})
    trace = exported / f"traces/{case}.jsonl"
    trace.parent.mkdir(exist_ok=True)
    trace.write_text(send + "\n" + (ROOT / f"golden/{case}.jsonl").read_text())
    return ["check", case, "--traces", exported / "traces"]


def try_each(work: Path) -> None:
    for make in [waiting_packets, queued_commands, projectiles, layers, wire_bytes]:
        command = [*CONFINED, *map(str, [BINARY, *make(work)])]
        with (work / "output").open("w+") as output:
            began = time.perf_counter()
            ran = subprocess.run(command, check=False, stdout=output, stderr=output)
            seconds = time.perf_counter() - began
            output.seek(0)
            refusal = next((line for line in output if "limit" in line or " more " in line), None)
        if ran.returncode not in (1, 2) or not refusal:
            raise SystemExit(f"{make.__name__} was not refused: exit status {ran.returncode}")
        print(f"{make.__name__}: {seconds:.2f} s; {refusal.strip()[-120:]}")
