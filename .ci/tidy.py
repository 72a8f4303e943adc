"""Runs clang-tidy on the named sources, except those that have passed with the same content.

A pass is remembered outside the checkout, under a digest of all that could change the verdict
and of no absolute path, so every clone shares it.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
PASSES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "curvegp" / "tidy"
# The compiler judges warnings; clang-tidy's own differ.
TIDY = ["clang-tidy", "--quiet", "--extra-arg=-w"]


@functools.cache
def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def compile_flags() -> dict[Path, list[str]]:
    """Each source's compiler and flags, without its input and output."""
    flags = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags[Path(entry["file"])] = words[: words.index("-o")]
    return flags


def verdict_key(source: Path, flags: list[str]) -> str:
    rule = subprocess.check_output([*flags, "-M", source], cwd=BUILD, text=True)
    included = shlex.split(rule.replace("\\\n", " "))[1:]
    settings = [str(ROOT / ".clang-tidy"), "/usr/bin/clang-tidy"]
    parts = [*TIDY, *flags, *(file_digest(BUILD / path) for path in [*settings, *included])]
    return hashlib.sha256("\n".join(parts).replace(str(ROOT), "").encode()).hexdigest()


def passes(source: Path, flags: list[str]) -> bool:
    record = PASSES / verdict_key(source, flags)
    if record.exists():
        return True
    result = subprocess.run([*TIDY, "-p", BUILD, source], capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    record.touch()
    return True


def main() -> int:
    PASSES.mkdir(parents=True, exist_ok=True)
    flags = compile_flags()
    sources = [Path(name).resolve() for name in sys.argv[1:]]
    for source in sources:
        if source not in flags:
            print(f"{source.relative_to(ROOT)} is not part of this build: skipped")
    built = [source for source in sources if source in flags]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda source: passes(source, flags[source]), built))
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
