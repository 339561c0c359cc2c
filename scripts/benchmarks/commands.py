"""Whole commands, as users run them."""

import os
import shutil
import subprocess
import time
from pathlib import Path

from . import engine, inputs
from .timing import BINARY, ROOT, compare, line, measure, own_and_childrens_seconds

SERVE = line(BINARY, "serve")
# Between them, these fail nearly every case.
MISTAKES = [
    "sixtieth-tick",
    "queue-ignores-blend",
    "wait-never-rerolls",
    "one-event-clock",
    "instant-turn",
    "extra-loop",
    "hit-stop-adds",
    "travel-ignores-blend",
    "obeys-at-once",
    "no-gravity",
]
FAULTY = line(BINARY, "serve", *(f"--mistake={name}" for name in MISTAKES))


def check(suite: Path) -> None:
    command = line(BINARY, "check", "--suite", suite)
    goldens = f"find {line(suite / 'golden')} -name '*.jsonl*' -exec zcat -f {{}} + | jq -c ."
    compare(f"check on {suite.name}", measure(command, 15), "zcat and jq", measure(goldens))
    for transport in ["stdio", "tcp"]:
        served = f"{command} {line('--subject', SERVE, '--transport', transport)}"
        print(f"  through serve by {transport}: {measure(served)}")


def findings() -> None:
    def through(subject: str) -> str:
        return line(BINARY, "check", "--suite", ROOT, "--subject", subject)

    faulty = measure(through(FAULTY), 3, status=1)
    compare(f"check with {len(MISTAKES)} mistakes", faulty, "with none", measure(through(SERVE)))


def godot(work: Path) -> None:
    if not os.environ.get("GODOT") and not shutil.which("godot"):
        print("the Godot examples: not measured, since there is no Godot")
        return
    for level in ["actor", "game"]:
        project = work / f"godot-{level}"
        init = [str(BINARY), "init", "godot", str(project), "--level", level]
        subprocess.run(init, check=True, stdout=subprocess.DEVNULL)
        began = time.perf_counter()
        ours, godots = own_and_childrens_seconds(BINARY, "check", folder=project)
        print(
            f"check of Godot's {level} example: {time.perf_counter() - began:.1f} s; "
            f"m2parity takes {ours:.2f} s of processor time, {ours / (ours + godots):.0%} of all"
        )


def traces(work: Path) -> None:
    case = inputs.fight(work / "crowd.yaml", *engine.FIGHTS["crowd"])
    golden, alike, other = (work / f"{name}.jsonl" for name in ["golden", "alike", "other"])
    run = measure(line(BINARY, "run", case, "--out", golden))
    jq = measure(line("jq", "-c", ".", golden), 2)
    compare(f"run of crowd, {golden.stat().st_size / 1e6:.0f} MB", run, "jq", jq)
    before, time_key, after = golden.read_bytes().rpartition(b'"time":')
    alike.write_bytes(before + time_key + b"1" + after)
    subprocess.run(f"jq -cS . {line(alike)} > {line(other)}", shell=True, check=True)
    diff = measure(line(BINARY, "diff", golden, other), status=1)
    compare("diff of that, with one's keys sorted", diff, "jq", jq)


def growth(work: Path) -> None:
    rows: dict[str, list[str]] = {}
    for scale in [1, 10]:
        suite = ["--suite", inputs.grown_suite(work / f"suite{scale}", scale)]
        pack = inputs.grown_pack(work / f"pack{scale}", 300 * scale)
        one_mistake = ["--subject", f"{SERVE} --mistake queue-ignores-blend"]
        page = ["--html", work / "report.html"]
        # With the exit status that each ends with.
        commands: dict[str, tuple[list[object], int]] = {
            "check through serve": (["check", *suite, "--subject", SERVE], 0),
            "  with one mistake": (["check", *suite, *one_mistake], 1),
            "  with ten": (["check", *suite, "--subject", FAULTY], 1),
            "check --rollback 8": (["check", *suite, "--rollback", 8], 0),
            "matrix": (["matrix", *suite], 0),
            "matrix --html": (["matrix", *suite, *page], 0),
            "  with a failing subject": (["matrix", *suite, *page, *one_mistake], 1),
            "hunt": (["hunt", "--subject", SERVE, "--cases", 3000 * scale, "--time", 3600], 0),
            "lint": (["lint", pack], 1),
            "tour": (["tour", pack, "--out", work / f"tour{scale}", "--force"], 0),
        }
        for name, (arguments, status) in commands.items():
            rows.setdefault(name, []).append(str(measure(line(BINARY, *arguments), 1, status)))
    for name, (usual, tenfold) in rows.items():
        print(f"{name}: {usual}; at ten times the input: {tenfold}")


def cold_tests(work: Path) -> None:
    cargo = f"cd {line(ROOT)} && cargo test --target-dir {line(work / 'target')}"
    print(f"cargo test, building from nothing: {measure(f'{cargo} --no-run', 1).seconds:.0f} s")
    print(f"cargo test, running: {measure(cargo, 1).seconds:.0f} s")
