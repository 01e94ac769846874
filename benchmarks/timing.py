"""What the benchmarks share: a clock and a table."""

import time


def best_times(*functions, seconds=0.5):
    """Return each function's least CPU time. They take turns, so they meet the same conditions."""
    best, rounds, began = [float("inf")] * len(functions), 0, time.perf_counter()
    while rounds < 3 or time.perf_counter() - began < seconds:
        for index, function in enumerate(functions):
            start = time.process_time()
            function()
            best[index] = min(best[index], time.process_time() - start)
        rounds += 1
    return best


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def header(*titles):
    print()
    row(*titles)
    row(*["---"] * len(titles))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
