"""What the benchmarks share: a clock, the real data, and one way to print a figure."""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared" / "data"


def seconds(work, repeats=1):
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return sorted(times)[len(times) // 2]


def process(*command, cwd=None):
    """Its seconds, and its peak memory in MB."""
    start = time.perf_counter()
    child = subprocess.Popen(
        list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def command(*arguments):
    return process(sys.executable, "-m", "lbdgraph", *arguments)[0]


def report(job, value, unit, peer=None, theirs=None):
    """A rate is better high, and anything else low."""
    line = f"{job:<62}{value:>14,.{0 if value > 100 else 3}f} {unit}"
    if peer:
        ratio = value / theirs if unit.endswith("/s") else theirs / value
        line += f"   {peer}: {theirs:,.{0 if theirs > 100 else 3}f} ({ratio:.1f} times)"
    print(line, flush=True)
