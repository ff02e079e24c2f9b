"""Bounded elementary claims from a cold shell, beside CoqInterval.

python -m tests.benchmarks.claims
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

# A claim, its conditions, and the same two in Coq, with the options that its tactic needs.
CLAIMS = [
    ("exp(1) < 2.7183", "", "exp 1 < 2.7183", "True", ""),
    ("-log(1-x) < 3*x/2", "0.01<=x<=0.5828", "- ln (1-x) < 3*x/2", "0.01<=x<=0.5828", "i_bisect x, i_autodiff x"),
    ("exp(x) <= 1+x+x**2", "0.01<=x<=1.79", "exp x <= 1+x+x^2", "0.01<=x<=1.79", "i_bisect x, i_autodiff x"),
    ("x*log(x) > -0.3679", "0.001<=x<=10", "x*ln x > -0.3679", "0.001<=x<=10", "i_bisect x, i_autodiff x"),
    (
        "(1-x)**20 + 20*x*(1-x)**19 < 0.07",
        "0.2<=x<=1",
        "(1-x)^20 + 20*x*(1-x)^19 < 0.07",
        "0.2<=x<=1",
        "i_bisect x, i_autodiff x",
    ),
    (
        "abs(exp(x) - 1 - x - x**2/2 - x**3/6) < 0.0029",
        "-0.5<=x<=0.5",
        "Rabs (exp x - 1 - x - x^2/2 - x^3/6) < 0.0029",
        "-0.5<=x<=0.5",
        "i_bisect x, i_taylor x",
    ),
    (
        "x*log(x/y) + (1-x)*log((1-x)/(1-y)) > 0.08",
        "0.1<=x<=0.3, 0.5<=y<=0.9",
        "x*ln (x/y) + (1-x)*ln ((1-x)/(1-y)) > 0.08",
        "0.1<=x<=0.3 -> 0.5<=y<=0.9",
        "i_bisect x, i_bisect y, i_autodiff x",
    ),
    (
        "abs(sqrt(1+x) - (16+20*x+5*x**2)/(16+12*x+x**2)) < 0.00043",
        "0<=x<=1",
        "Rabs (sqrt (1+x) - (16+20*x+5*x^2)/(16+12*x+x^2)) < 0.00043",
        "0<=x<=1",
        "i_bisect x, i_taylor x",
    ),
]
REPEATS = 3
SOURCE = """From Coq Require Import Reals. From Interval Require Import Tactic. Open Scope R_scope.
Goal forall x y : R, {given} -> {claim}.
Proof. intros. try apply Rminus_lt; try apply Rminus_le; try apply Rminus_gt. interval{options}. Qed.
"""


def wall_time(command, folder):
    """The best of a few runs. A command that fails is an error, so nothing unproved is timed."""
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    program, leads = str(Path(sys.executable).with_name("verify")), []
    if not (has_coq := shutil.which("coqc")):
        print("CoqInterval is left out: coqc is not on the path (Debian's coq and libcoq-interval)")
    with tempfile.TemporaryDirectory() as folder:
        for statement, conditions, claim, given, options in CLAIMS:
            ours = wall_time([program, "claim", "--no-repairs", f"--given={conditions}", "--", statement], folder)
            row = f"| `{statement}` | {ours:.2f} s |"
            if has_coq:
                source = SOURCE.format(given=given, claim=claim, options=f" with ({options})" if options else "")
                Path(folder, "Claim.v").write_text(source)
                peer = wall_time(["coqc", "Claim.v"], folder)
                leads.append(peer / ours)
                row += f" {peer:.2f} s | {leads[-1]:.1f}x |"
            print(row, flush=True)
    if leads:
        print(f"Lead in geometric mean: {geometric_mean(leads):.1f}x, and {min(leads):.1f}x at worst")


if __name__ == "__main__":
    main()
