"""Runs one case's contenders in turn and prints their figures as JSON.

This is a process of its own so that it can run inside with-hadoop.sh.
"""

import json
import os
import sys
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path

from harness import process
from harness.case import ROOT, Case, Contender, Function, all_cases


@dataclass
class Figures:
    name: str
    peak_bytes: int | None = None
    seconds: list[float] = field(default_factory=list)
    difference: str | None = None


def run_once(case: Case, contender: Contender, output: Path, watch: bool) -> process.Usage:
    with tempfile.TemporaryDirectory(dir=output.parent) as work:
        env = {**os.environ, "WORK": work}
        if isinstance(contender, Function):
            argv = [sys.executable, "-m", "harness.function", case.name, contender.name]
            clock = Path(work) / "seconds"
            usage = process.run([*argv, env["INPUT"], str(output)], env, clock, watch)
            return process.Usage(float(clock.read_text().split()[-1]), usage.peak_bytes)
        usage = process.run(process.bash(contender.script), env, output, watch)
        if contender.result:
            process.run(process.bash(contender.result), env, output)
        return usage


def race(case: Case, runs: int, only: str, folder: Path) -> list[Figures]:
    """The first lap warms the file cache, watches memory and is checked; `runs` more are timed."""
    contenders = [case.ours, *(peer for peer in case.peers if only.lower() in peer.name.lower())]
    figures = [Figures(contender.name) for contender in contenders]
    # YARN's containers are children of its daemons, not of the command.
    watch = case.hadoop != "yarn"
    for lap in range(runs + 1):
        for number, (contender, its) in enumerate(zip(contenders, figures, strict=True)):
            output = folder / f"result-{number}"
            usage = run_once(case, contender, output, watch and lap == 0)
            print(f"{case.name}: {its.name} {usage.seconds:.3f} s", file=sys.stderr)
            if lap > 0 or runs == 0:
                its.seconds.append(usage.seconds)
            if lap == 0:
                its.peak_bytes = usage.peak_bytes or None
                if output.stat().st_size == 0:
                    its.difference = "no result"
                elif contender is not case.ours:
                    its.difference = case.agree(folder / "result-0", output)
    return figures


def build_java_peers(folder: Path) -> None:
    os.environ.update(PEERS_JAR=str(folder / "peers.jar"), SOURCES=str(ROOT / "bench" / "java"))
    script = """classes=${PEERS_JAR%.jar}
        javac --release 17 -proc:none -cp "$(hadoop classpath)" -d "$classes" "$SOURCES"/*.java
        jar --create --file "$PEERS_JAR" -C "$classes" ."""
    process.run(process.bash(script), os.environ, Path(os.devnull))


def main(name: str, runs: str, only: str) -> None:
    case = all_cases()[name]
    with tempfile.TemporaryDirectory(prefix="mrp-bench-") as folder:
        if case.hadoop:
            build_java_peers(Path(folder))
        if case.prepare:
            process.run(process.bash(case.prepare), os.environ, Path(os.devnull))
        figures = race(case, int(runs), only, Path(folder))
    json.dump([asdict(its) for its in figures], sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
