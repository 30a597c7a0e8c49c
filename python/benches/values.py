"""What an array of nim-values costs beyond the library's own work, in time and in memory.

python values.py [LAST_HEAP [GAME ...]]

`extend` is the library alone: it computes the values and keeps them. `values` also hands them to
numpy. Each runs in a fresh process, on one thread, and the least of three rounds counts. The extra
memory is given in arrays, so that one copy shows as 1.
"""

import multiprocessing
import resource
import sys
import time
from typing import NamedTuple

import numpy as np

import sprague

ROUNDS = 3
# The unit of ru_maxrss.
RSS_BYTES = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    cpu: float
    wall: float
    peak_bytes: int
    array_bytes: int


def measure(code: str, last: int, as_array: bool) -> Cost:
    game, array = sprague.Game(code, threads=1), None
    cpu, wall = time.process_time(), time.perf_counter()
    if as_array:
        array = game.values(last)
    else:
        game.extend(last)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * RSS_BYTES
    if array is None:
        return Cost(cpu, wall, peak, 0)
    stats = game.stats(last)
    zeros = len(array) - int(np.count_nonzero(array))
    found = (len(array), int(array[-1]), int(array.argmax()), zeros)
    if found != (last + 1, stats.last_value, stats.max_heap, stats.zeros.count):
        raise SystemExit(f"the array of {code} disagrees with its statistics")
    return Cost(cpu, wall, peak, array.nbytes)


def main(last: int, codes: list[str]) -> None:
    print("game    extend (CPU s)  values (CPU s)  CPU ratio  wall ratio  copies")
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        for code in codes:
            rounds = [
                [pool.apply(measure, (code, last, as_array)) for as_array in (False, True)]
                for _ in range(ROUNDS)
            ]
            alone, handed = (min(costs) for costs in zip(*rounds, strict=True))
            copies = (handed.peak_bytes - alone.peak_bytes) / handed.array_bytes
            print(
                f"{code:6}  {alone.cpu:14.3f}  {handed.cpu:14.3f}  {handed.cpu / alone.cpu:9.2f}"
                f"  {handed.wall / alone.wall:10.2f}  {copies:6.2f}"
            )


if __name__ == "__main__":
    main(int(float(sys.argv[1])) if len(sys.argv) > 1 else 10**8, sys.argv[2:] or ["0.106"])
