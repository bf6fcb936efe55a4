#!/usr/bin/env python3
"""Check tests/reading/values/table.txt against `terraform console`, or with --write take Terraform's answers."""

import base64
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "tests/reading/values"


def answers(expressions: list[str]) -> list[str]:
    """Each expression's value as JSON, `error`, or `unknown`."""
    tries = "".join(f'try(jsonencode(\n{it.replace("⏎", chr(10))}\n), "error"),\n' for it in expressions)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(FOLDER / "variables.tf", folder)
        Path(folder, "main.tf").write_text(f"locals {{\nall = [\n{tries}]\n}}\n", encoding="utf-8")
        question = "[for it in local.all : base64encode(it)]\n"
        shown = subprocess.run(
            ["terraform", "console"], cwd=folder, input=question, stdout=subprocess.PIPE, encoding="utf-8", check=True
        ).stdout
    rows = [row.strip(' ",') for row in shown.splitlines()[1:-1]]
    return ["unknown" if "known after apply" in row else base64.b64decode(row).decode() for row in rows]


def main() -> int:
    table = FOLDER / "table.txt"
    lines = table.read_text(encoding="utf-8").splitlines()
    rows = {at: line.split(" ⇒ ")[0] for at, line in enumerate(lines) if line and not line.startswith("#")}
    wrong = 0
    for (at, expression), answer in zip(rows.items(), answers([it.lstrip("?~ ") for it in rows.values()])):
        if lines[at] != (line := f"{expression} ⇒ {answer}"):
            lines[at] = line
            wrong += 1
            print(f"line {at + 1} should be: {line}")
    print(f"{len(rows) - wrong} of {len(rows)} agree with Terraform")
    if "--write" in sys.argv:
        table.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return 0
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
