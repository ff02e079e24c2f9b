"""Time every command on a small and a large input: python -m tests.benchmarks.commands [WORD] [--against VERIFY]

WORD keeps the lines that hold it. VERIFY is another release's program, which then takes turns with this one.
"""

import argparse
import os
import random
import shlex
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.table_rows import table_rows, write_table
from tests.benchmarks.timing import shell_times

LINES = """
audit
prove
prove lemma-3
search proposition-1 --examples 1000 --jobs 1 --seed 11
search proposition-2 --examples 1000 --jobs 1 --seed 11
claim "exp(x) >= 1 + x"
check short.csv
check wide.csv
check wide.csv --json
check long.csv --output checked.xlsx --force
check long.csv --html checked.html --force
check long.csv --json --digits 30
check counts.csv --method wilson --output filled.csv --force
check counts.csv --method mid-p --output filled.csv --force
interval binomial 5 10
interval binomial 31234567 987654321 --method blaker
interval binomial 31234567 987654321 --method hpd --digits 1000
interval poisson 5000 --method feldman-cousins --background 4900
compare binomial 56 70 48 80
compare binomial 560000 7000000 480000 8000000 --measure odds-ratio
coverage binomial 50 --method wilson
coverage binomial 10000 --method wilson
coverage binomial 10000
coverage binomial 1000 --method mid-p
coverage binomial 1000 --method hpd
coverage binomial 200 --method blaker
coverage binomial 5000 --method hpd --at 0.3
coverage binomial 2000 --method blaker --at 0.3
coverage poisson 0 1000
test binomial 7 34 1 34
test binomial 50000000 100000000 50010000 100000000
test binomial 230 500 260 500 --method boschloo
design --p0 0.1 --p1 0.3 --alpha 0.05 --power 0.8
design --p0 0.4 --p1 0.48 --alpha 0.05 --power 0.9
plot priors --output plot.png --force
plot coverage --trials 1000 --output plot.png --force
dist beta 5 6 --ppf 0.025
dist gamma 1e15 --isf 1e-100 --digits 10000
eval "Integral(exp(-t**2), (t, 0, 2))"
eval "Integral(exp(-t**2), (t, 0, 2))" --digits 300
solve "poisson_cdf(2, s + 6.5) == 0.01" --given "s >= 0"
solve "poisson_cdf(200, s + 6.5) == 0.01" --given "s >= 0" --digits 1000
bound "x*(1 - norm_cdf(x))" --given "x >= 0"
bound "x*(1 - norm_cdf(x))" --given "x >= 0" --digits 100
"""
LONG_ROWS, SHORT_ROWS, IRRELEVANT_COLUMNS = 10_000, 100, 1000


def write_files(draw):
    for name, count in ("short.csv", SHORT_ROWS), ("long.csv", LONG_ROWS):
        with Path(name).open("w") as file:
            write_table(file, count, seed=draw.randrange(10**6))
    rows = list(table_rows(LONG_ROWS, seed=draw.randrange(10**6)))
    Path("counts.csv").write_text("x,n\n" + "".join(f"{row['x']},{row['n']}\n" for row in rows))
    kinds = [lambda: draw.randrange(1000), lambda: f"{draw.uniform(0, 50):.2f}", lambda: draw.choice(["yes", "no"])]
    others = draw.choices(kinds, k=IRRELEVANT_COLUMNS)
    wide = [[*rows[0], *(f"v{at}" for at in range(len(others)))]]
    wide += [[*row.values(), *(other() for other in others)] for row in rows[:SHORT_ROWS]]
    Path("wide.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in wide))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--against", type=os.path.abspath)
    options = parser.parse_args()
    print("| Command | Wall | CPU | Memory | Status | Wall and CPU, over the other's |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_files(random.Random())
        for line in LINES.strip().splitlines():
            if options.word in line:
                ours = shell_times(Path(sys.executable).with_name("verify"), *shlex.split(line))
                theirs = options.against and shell_times(options.against, *shlex.split(line))
                is_alike = theirs and theirs.status == ours.status
                ratios = f"{ours.wall / theirs.wall:.2f}, {ours.cpu / theirs.cpu:.2f}" if is_alike else ""
                cells = f"{ours.wall:.2f} s | {ours.cpu:.2f} s | {ours.megabytes:.0f} MB | {ours.status}"
                print(f"| `verify {line}` | {cells} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
