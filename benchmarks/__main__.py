"""Run the benchmarks named, or all, and put their tables in place in tables.md."""

import re
import subprocess
import sys
from pathlib import Path

NAMES = ["linear", "nist", "accuracy", "counting", "samplers", "thrift", "checks", "uses", "waits"]
TABLES = Path(__file__).with_name("tables.md")

if __name__ == "__main__":
    for name in sys.argv[1:] or NAMES:
        # A process for each keeps one benchmark's imports and timers from the next.
        command = [sys.executable, "-m", f"benchmarks.{name}"]
        print(printed := subprocess.check_output(command, text=True), flush=True)
        head, *sections = re.split(r"(?m)^(?=## )", TABLES.read_text())
        sections[NAMES.index(name)] = f"## {name}\n\n{printed.strip()}\n\n"
        TABLES.write_text("".join([head, *sections]))
