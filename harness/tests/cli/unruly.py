"""`unruly.py FAULT [CASE]`: relays `m2parity serve`, with one fault in that case or in all."""

import json
import os
import socket
import subprocess
import sys
import time
from typing import IO, Any, NoReturn

Message = dict[str, Any]
FAULT = sys.argv[1]
ADDRESS = os.environ.pop("M2PARITY_ADDRESS", "")
# Stays connected to the test's witness port for as long as it lives.
LINGERER = """import os, socket, time
held = socket.create_connection(("127.0.0.1", int(os.environ["WITNESS_PORT"])))
print(flush=True)
time.sleep(120)"""

requests: IO[bytes] = sys.stdin.buffer
answers: IO[bytes] = sys.stdout.buffer
if ADDRESS:
    peer = socket.create_connection(("127.0.0.1", int(ADDRESS.split(":")[1])))
    requests, answers = peer.makefile("rb"), peer.makefile("wb")


def send(data: bytes) -> None:
    answers.write(data)
    answers.flush()


def spell(messages: list[Message]) -> bytes:
    return b"".join(json.dumps(message).encode() + b"\n" for message in messages)


def repeat(data: bytes) -> NoReturn:
    while True:
        send(data * 10000)


def leave_a_child() -> None:
    child = subprocess.Popen([sys.executable, "-c", LINGERER], stdout=subprocess.PIPE)
    assert child.stdout
    child.stdout.readline()


def miswrite(trace: list[Message], cases_run: int) -> None:
    """Mistakes in a trace that is still JSON Lines."""
    state = next(line for line in trace if line["type"] == "state")
    play = next(line for line in trace if line["type"] == "play")
    match FAULT:
        case "extra-tick":
            trace[-1]["ticks"] += 1
        case "stranger":
            play["actor"] = "Player"
        case "misspelt-key":
            play["blnd"] = play.pop("blend")
        case "misspelt-type":
            play["type"] = "plai"
        case "misspelt-field":
            state["tme"] = state.pop("time")
        case "incomplete-state":
            del state["alpha"]
        case "bare-motion":
            state["motion"] = "WAIT"
        case "no-results":
            trace[:] = [line for line in trace if line["type"] != "result"]
        case "carry-over":
            state["skill"] = cases_run
        case "wrong-motion":
            play["blend"] = 9


def answer(text: bytes) -> None:
    """Mistakes in how an answer is sent."""
    print("about to misbehave", file=sys.stderr, flush=True)
    if FAULT.endswith("with-child"):
        leave_a_child()
    match FAULT.removesuffix("-with-child"):
        case "crash":
            raise RuntimeError("the port fell over")
        case "exit":
            sys.exit(0)
        case "hang":
            time.sleep(120)
        case "half-line":
            send(text[:30])
            sys.exit(3)
        case "flood":
            repeat(b'{"tick":0,"actor":"hero","type":"hold"}'.ljust(400) + b"\n")
        case "endless-line":
            repeat(b"x")
        case "noise":
            send(b"Loading shaders...\n" + text)
        case "twice":
            send(text + text.splitlines(keepends=True)[-1])
        case "complain":
            send(spell([{"type": "error", "message": "no such clip"}]))
        case "late-crash":
            send(text)
            time.sleep(0.2)
            os._exit(139)
        case "late-noise" | "late-end" | "late-record":
            send(text)
            time.sleep(0.2)
            *_, record, end = text.splitlines(keepends=True)
            send({"late-end": end, "late-record": record}.get(FAULT, b"Freeing the scene\n"))
            time.sleep(0.2)
        case "gbk-complaint":
            send('{"type": "error", "message": "no clip: 动作"}\n'.encode("gbk"))
        case "gbk":
            sys.stderr.buffer.write("正在加载\n".encode("gbk"))
            send(text)
        case "chatter":
            sys.stderr.write("a long log\n" * 100000)
            send(text)
        case "crlf":
            send(text.replace(b"\n", b"\r\n\r\n"))
        case "bom":
            send(b"\xef\xbb\xbf" + text)
        case _:
            send(text)


def greet(hello: Message) -> None:
    hello.update(name="unruly", token=os.environ.get("M2PARITY_TOKEN"))
    match FAULT:
        case "wrong-token":
            hello["token"] = "guess"
        case "misspelt-greeting":
            hello["aid"] = hello.pop("aids")
        case "undeclared":
            hello["records"].remove("play")
            hello["state"].remove("alpha")
        case "declares-nothing":
            hello.update(records=[], state=[])
        case "banner":
            send(b"Some Engine 4.0\n")
        case "bom":
            send(b"\xef\xbb\xbf")
        case "gbk":
            named = json.dumps(hello | {"name": "移植"}, ensure_ascii=False)
            send(f"引擎 4.0\n{named}\n".encode("gbk"))
            return
    send(spell([hello]))


def main() -> None:
    engine = subprocess.Popen(["m2parity", "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert engine.stdin and engine.stdout
    greet(json.loads(engine.stdout.readline()))
    limit = 65536 if FAULT == "short-buffer" else -1
    for count, line in enumerate(iter(lambda: requests.readline(limit), b"")):
        request = json.loads(line)
        if request["type"] == "bye" or (request["type"] != "case" and FAULT == "cases-only"):
            break
        engine.stdin.write(line)
        engine.stdin.flush()
        trace = [json.loads(engine.stdout.readline())]
        while trace[-1]["type"] not in ("end", "error"):
            trace.append(json.loads(engine.stdout.readline()))
        if request["type"] == "case" and sys.argv[2:] in ([], [request["id"]]):
            miswrite(trace, count)
            answer(spell(trace))
        else:
            send(spell(trace))
    if FAULT == "stay":
        time.sleep(120)


main()
