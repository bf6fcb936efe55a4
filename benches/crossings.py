#!/usr/bin/env python3
"""Count edge crossings in Unknot's pictures, and in Graphviz dot's pictures of the same edges.

    benches/crossings.py FOLDER [--largest 20] [--unknot target/release/unknot]

Each folder under FOLDER that holds .tf files, and is not inside another such, is one configuration.
Both pictures are SVG, and one function counts both: curves are cut into short straight pieces, and
every point at which two different edges cross counts once. Edges that share a trunk count apart.
"""

import argparse
import itertools
import json
import re
import subprocess
import xml.etree.ElementTree as ET
from collections.abc import Iterator
from pathlib import Path

Point = tuple[float, float]
Line = list[Point]

SVG = "{http://www.w3.org/2000/svg}"
PIECES = 23


def bezier(controls: Line, t: float) -> Point:
    while len(controls) > 1:
        controls = [(a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t) for a, b in itertools.pairwise(controls)]
    return controls[0]


def flatten(data: str) -> list[Line]:
    """One line for each subpath of path data that uses only M, L, Q and C."""
    lines: list[Line] = []
    for letter, text in re.findall(r"([MLQC])([^MLQC]*)", data):
        numbers = [float(number) for number in re.findall(r"-?[\d.]+", text)]
        points = list(zip(numbers[::2], numbers[1::2], strict=True))
        if letter == "M":
            lines.append(points)
            continue
        degree = " LQC".index(letter)
        pieces = 1 if letter == "L" else PIECES
        for start in range(0, len(points), degree):
            controls = [lines[-1][-1], *points[start : start + degree]]
            lines[-1] += [bezier(controls, step / pieces) for step in range(1, pieces + 1)]
    return lines


def edges(svg: str) -> list[Line]:
    groups = (group for group in ET.fromstring(svg).iter(f"{SVG}g") if group.get("class") in ("edge", "edges", "mark"))
    paths = (path for group in groups for path in group.iter(f"{SVG}path") if path.get("fill") == "none")
    return [line for path in paths for line in flatten(path.get("d", ""))]


def side(a: Point, b: Point, c: Point) -> int:
    turn = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    return (turn > 1e-7) - (turn < -1e-7)


def crossings(lines: list[Line]) -> int:
    pieces = sorted(
        (min(a[1], b[1]), max(a[1], b[1]), edge, a, b) for edge, line in enumerate(lines) for a, b in itertools.pairwise(line)
    )
    count = 0
    for index, (_, bottom, edge, a, b) in enumerate(pieces):
        for top, _, other, c, d in itertools.islice(pieces, index + 1, None):
            if top > bottom:
                break
            count += edge != other and side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
    return count


def configurations(folder: Path) -> Iterator[Path]:
    if any(folder.glob("*.tf")):
        yield folder
    else:
        for child in sorted(path for path in folder.iterdir() if path.is_dir()):
            yield from configurations(child)


def run(*command: str | Path, text: str | None = None) -> str:
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--largest", type=int, default=20)
    parser.add_argument("--unknot", type=Path, default=Path("target/release/unknot"))
    args = parser.parse_args()

    def graph(folder: Path, form: str) -> str:
        return run(args.unknot, "graph", folder, "--format", form)

    sizes = {folder: len(json.loads(graph(folder, "json"))["nodes"]) for folder in configurations(args.folder)}
    totals = [0, 0]
    print(f"{'nodes':>6} {'edges':>6} {'unknot':>7} {'dot':>5}")
    for folder in sorted(sizes, key=lambda folder: -sizes[folder])[: args.largest]:
        ours, theirs = edges(graph(folder, "svg")), edges(run("dot", "-Tsvg", text=graph(folder, "dot")))
        if len(ours) != len(theirs):
            raise SystemExit(f"{folder}: one picture has {len(ours)} edges and the other {len(theirs)}")
        counts = [crossings(ours), crossings(theirs)]
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
        print(f"{sizes[folder]:6} {len(ours):6} {counts[0]:7} {counts[1]:5}  {folder.name}")
    print(f"{'total':13} {totals[0]:7} {totals[1]:5}")


if __name__ == "__main__":
    main()
