"""Made-up cases, suites and packs, of any size."""

import json
import math
import random
import shutil
from pathlib import Path

from .timing import ROOT

LAB = ROOT / "cases/assets/lab"
FIELD = ROOT / "cases/assets/field"


def write_case(file: Path, head: str, actors: list[str], steps: list[str]) -> Path:
    lists = "".join(
        f"{key}:\n" + "".join(f"  - {{ {item} }}\n" for item in items)
        for key, items in [("actors", actors), ("steps", steps)]
    )
    file.write_text(f"title: {file.stem}\n{head}\n{lists}")
    return file


def fight(file: Path, actors: int, ticks: int, side: int) -> Path:
    """An actor case in a square: pairs of a fighter and a hound, each attacking the other."""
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
    return write_case(file, f"assets: lab\nticks: {ticks}", spawns, steps)


def city(file: Path, characters: int) -> Path:
    """A game case, equally dense and busy at any size: fighters, hounds, archers and stones."""
    chance, reach, ticks = random.Random(characters), 140 * math.isqrt(characters), 2100
    # The client handles three packets in a tick, which is enough for 2,000 at this rate.
    every = 700
    actors = ["id: hero, race: 0, main: true, x: 20000, y: 20000, weapon: sword"]
    steps = ["tick: 1, do: hold_attack"]
    for number in range(1, characters):
        x, y = (20000 + chance.randrange(-reach, reach) for _ in "xy")
        kind, func = [
            ("race: 0, weapon: two_handed", "combo, motion: COMBO_ATTACK_1"),
            ("race: 101", "attack"),
            ("race: 102", "attack"),
            ("race: 101, kind: stone", None),
        ][number % 4]
        actors.append(f"id: c{number}, {kind}, x: {x}, y: {y}")
        if "102" in kind:
            steps.append(f"tick: 0, actor: c{number}, do: gc_fly_target, target: c{number - 1}")
        if func:
            x, y = (axis + chance.randrange(-300, 300) for axis in (x, y))
            steps.append(
                f"tick: {1 + number * every // characters}, until: {ticks - 1}, every: {every}, "
                f"actor: c{number}, do: gc_move, func: {func}, x: {x}, y: {y}, rot: {number % 72}"
            )
    return write_case(file, f"assets: field\nlevel: game\nticks: {ticks}", actors, steps)


def suite_on(folder: Path, pack: str) -> Path:
    """The built-in cases that use that pack and have a golden."""
    shutil.copytree(ROOT / "cases/assets" / pack, folder / "cases/assets" / pack)
    for case in json.loads((ROOT / "golden/manifest.json").read_text())["goldens"]:
        source = ROOT / f"cases/{case}.yaml"
        if f"assets: {pack}" in source.read_text():
            for file in [source, *ROOT.glob(f"golden/{case}.jsonl*")]:
                copy = folder / file.relative_to(ROOT)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file, copy)
    shutil.copy(ROOT / "golden/manifest.json", folder / "golden")
    return folder


def grown_suite(folder: Path, copies: int) -> Path:
    """The built-in suite, with each case several times."""
    shutil.copytree(ROOT / "cases/assets", folder / "cases/assets")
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
        hound = folder / f"ymir work/monster/h{number}"
        shutil.copytree(LAB / "ymir work/monster/hound", hound)
        (hound / "hound.msm").rename(hound / f"h{number}.msm")
    with (folder / "root/npclist.txt").open("a") as names:
        names.writelines(f"\n{40000 + number}\th{number}" for number in range(races))
    return folder
