"""Running a command, and measuring it."""

import os
import shlex
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
BINARY = ROOT / "target/release/m2parity"
RUNS = 5


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def line(*words: object) -> str:
    return shlex.join(map(str, words))


def measure(command: str, runs: int = RUNS, status: int = 0) -> Cost:
    """The best of several runs, each of which must end with that exit status."""
    costs = []
    for _ in range(runs):
        began = time.perf_counter()
        ran = subprocess.run(
            ["time", "-f", "%M", "sh", "-c", command],
            check=False,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        if ran.returncode != status:
            raise SystemExit(f"exit status {ran.returncode}: {command}\n{ran.stderr.decode()}")
        costs.append(Cost(time.perf_counter() - began, int(ran.stderr.split()[-1]) / 1024))
    return min(costs)


def compare(what: str, ours: Cost, yardstick: str, theirs: Cost) -> None:
    ratio = theirs.seconds / ours.seconds
    verdict = f"{ratio:.1f} times as fast" if ratio >= 1 else f"{1 / ratio:.1f} times as long"
    print(f"{what}: {ours}; {yardstick}: {theirs.seconds:.2f} s; {verdict}")


def own_and_childrens_seconds(*command: object, folder: Path) -> tuple[float, float]:
    """The processor time of a command itself, and of all that it starts."""
    with subprocess.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL) as ran:
        # Its entry in /proc stays until it is reaped.
        os.waitid(os.P_PID, ran.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{ran.pid}/stat").read_text().rpartition(")")[2].split()
    user, system, childrens_user, childrens_system = map(int, fields[11:15])
    per_second = os.sysconf("SC_CLK_TCK")
    return (user + system) / per_second, (childrens_user + childrens_system) / per_second
