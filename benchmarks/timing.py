"""What the benchmarks share: a clock, the real data, and one way to print a figure."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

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
    peak = 0
    # Polled, because the kernel's own figure for a child starts from its parent's.
    while child.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, psutil.Process(child.pid).memory_info().rss)
        time.sleep(0.01)
    assert child.returncode == 0, command
    return time.perf_counter() - start, peak / 1e6


def command(*arguments):
    return process(sys.executable, "-m", "lbdgraph", *arguments)[0]


def report(job, value, unit, peer=None, theirs=None):
    """A rate is better high, and anything else low."""
    line = f"{job:<62}{value:>14,.{0 if value > 100 else 3}f} {unit}"
    if peer:
        ratio = value / theirs if unit.endswith("/s") else theirs / value
        line += f"   {peer}: {theirs:,.{0 if theirs > 100 else 3}f} ({ratio:.1f} times)"
    print(line, flush=True)
