"""`licenses.py TARGET FILE` writes the licences of the crates that a release is compiled from."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

NAMES = ("licen", "copying", "copyright", "notice", "unlicense")


def main(target: str, file: str) -> None:
    options = ["--locked", "--all-features", "--format-version", "1", "--filter-platform", target]
    listed = subprocess.check_output(["cargo", "metadata", *options], cwd=Path(__file__).parent)
    crates = [crate for crate in json.loads(listed)["packages"] if crate["source"]]
    summary, users = [], defaultdict(list)
    for crate in crates:
        title = f"{crate['name']} {crate['version']}"
        summary.append(f"{title}: {crate['license']}\n")
        for path in sorted(Path(crate["manifest_path"]).parent.rglob("*")):
            if path.is_file() and path.name.lower().startswith(NAMES):
                users[path.read_text("utf-8", "replace").strip()].append(title)
    texts = (f"\n{'=' * 80}\n{', '.join(titles)}\n\n{text}\n" for text, titles in users.items())
    heading = "sprague is built from these crates, whose licences follow.\n\n"
    Path(file).write_text("".join([heading, *summary, *texts]), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
