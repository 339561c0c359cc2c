#!/usr/bin/env python3
"""Fails if a module uses a layer that comes after its own (docs/architecture.md)."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# For each crate, its top-level modules in the order of the flow. A module may use those of
# earlier rows, and not the others of its own row.
LAYERS: dict[str, list[list[str]]] = {
    "engine/src": [
        ["vocabulary"],
        ["resource"],
        ["fault", "observer"],
        ["actor"],
        ["world"],
        ["game"],
    ],
    "harness/src": [
        ["words"],
        ["error"],
        ["format"],
        ["suite"],
        ["subject"],
        ["judge"],
        ["explain"],
        ["gate", "hunt", "client"],
        ["report"],
        ["cli", "trials"],
        ["internals"],
    ],
}

COMMENT = re.compile(r"//.*")
ROOTED_PATH = re.compile(r"\b(crate::|(?:super::)+)")
EXPORT = re.compile(r"^pub(?:\(crate\))? use (?:self::|crate::)?(\w+)::([^;]+);", re.MULTILINE)


def first_names(text: str) -> Iterator[str]:
    """The first name of the path that starts the text, or of each path in a `{...}` group."""
    depth = 0
    starts_path = True
    for match in re.finditer(r"\w+|[{},]", text):
        token = match[0]
        if token == "{":
            depth += 1
        elif token == "}":
            depth -= 1
        elif token == ",":
            starts_path = depth == 1
        elif starts_path:
            starts_path = False
            yield token
        if depth == 0:
            return


def exported_names(lib: Path) -> dict[str, str]:
    """The module of each name that the crate's root exports."""
    return {
        name: module
        for module, names in EXPORT.findall(lib.read_text(encoding="utf-8"))
        for name in re.findall(r"\w+", names)
    }


def uses(file: Path, depth: int) -> Iterator[tuple[int, str]]:
    """The line and name of each use of the crate's root, in a module `depth` below it."""
    code = COMMENT.sub("", file.read_text(encoding="utf-8"))
    for path in ROOTED_PATH.finditer(code):
        if path[1] == "crate::" or path[1].count("super") >= depth:
            line = code.count("\n", 0, path.start()) + 1
            for name in first_names(code[path.end() :]):
                yield line, name


def faults(source: Path, layers: list[list[str]]) -> Iterator[str]:
    rank = {module: index for index, row in enumerate(layers) for module in row}
    exported = exported_names(source / "lib.rs")
    for file in sorted(source.rglob("*.rs")):
        parts = [part for part in file.relative_to(source).with_suffix("").parts if part != "mod"]
        own = parts[0]
        if own in ("lib", "main"):
            continue
        if own not in rank:
            yield f"{file}: `{own}` has no layer; add it to scripts/layers.py"
            continue
        for line, name in uses(file, len(parts)):
            used = name if name in rank else exported.get(name, own)
            if used != own and rank.get(used, -1) >= rank[own]:
                yield f"{file}:{line}: `{own}` uses `{used}`, against the flow"


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent
    found = [fault for source, layers in LAYERS.items() for fault in faults(root / source, layers)]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
