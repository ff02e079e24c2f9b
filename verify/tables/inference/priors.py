"""Every prior and rate of the score. They were set by judgement, and checked on published trial reports."""

# A result is called wrong only if its reading has this probability. It may pass if a reading is more likely than not,
# and a reading is mentioned if it is suspected.
SURE, LIKELY, SUSPECTED = 0.85, 0.5, 0.1

# --- Sources. Their weights are odds against something that we cannot check.

# A count or a size: if an option names it, if its words do, if they suggest it, and with no words.
GIVEN, NAMED, HINTED, UNNAMED = 1000.0, 10.0, 3.0, 0.5
# A size from outside the cells.
OUTSIDE = {"heading": NAMED, "label": HINTED, "caption": 1.0, "block": 1.0}
# All sums of neighbouring counts; the N of other columns' headings; all sizes that the percentages might agree on.
SUMMED, BORROWED, AGREED = 1.0, 0.2, 0.5
# All sizes that the rest of the document states. They share it by how often each is stated.
ELSEWHERE = 0.5
# A size in the percentage's own cell, and the gain where headings name a count, a size, a result and nothing else.
IN_CELL, PLAINLY = 300.0, 30.0
# What it costs that the estimate implies the count or the exposure, or that the percentage stands first.
OPEN, REVERSED = 0.05, 0.1
# What it costs that no words name a measure, or that they name another.
UNSAID, GAINSAID = 0.02, 0.002
# What it costs to go against what is stated, or against how tables are laid out, or to have a unit above percent.
DENIED, UNUSUAL, LARGE_UNIT = 0.01, 0.01, 0.3
# What it costs that no other percentage of a block, or of a row, is of its sum.
LONE_SUM = 0.001

# --- Conventions.

# A family's first few methods, its other usual ones, a rare one, and exact ends that give way to an approximation.
COMMON, USUAL, RARE, SWITCHED = 0.25, 0.01, 0.001, 0.005
# A method that the text or another table names, or that explains another table.
PREFERRED = 1.0
# Of two methods that explain as much, the earlier in the catalog wins.
LATER = 0.97
OTHER_LEVEL = 0.02
# Another level than 95%, or a rate from what is headed as trials, is believed only if so many results fit it.
RESULTS_TO_SHOW = 3

# --- Excuses.

# The odds of another kind of thing: for an error bar, and for what may be no result at all. A count and its percentage
# have theirs against all sizes together, by whether they bear a % sign.
OTHER_ODDS = {"bars": 20.0, "unsure": 30.0, "signed": 0.003, "unsigned": 0.5}
# What words multiply those odds by: a mean or the like, n (%), a percentage, a method, and an adjustment.
SUMMARY_CUE, COUNTED_CUE, PERCENT_CUE, METHOD_CUE, BEYOND_CUE = 50.0, 0.02, 0.2, 0.002, 300.0
# How often data are missing, by where the size stands, and how much more often if words or a mark hint at it.
MISSING = {"size": 0.00005, "option": 0.00005, "number": 0.002, "block": 0.1, "agreed": 0.1, "elsewhere": 0.1}
MISSING_ELSEWHERE, MISSING_CUE = 0.02, 10
# A method that we lack, a model, and another estimator where the method does not suggest one.
METHOD_PRIOR, MODEL_PRIOR, ESTIMATOR_PRIOR = 0.1, 0.05, 0.02
# How often a column's percentages are rightly of more than its heading's N, as when they count events or eyes.
OF_SOMETHING_ELSE = 0.003

# --- Runs, from the outermost. How often a result strays from each.

STRAYS = {
    "kind in column": 0.3,
    "kind in row": 0.001,
    "source in series": None,
    "size in row": 0.1,
    "source in block": None,
    "missing in row": 0.3,
    "missing in block": 0.3,
    "estimator": 0.01,
    "unknown method in series": 1e-6,
    "unknown method in block": 0.01,
    "method in table": 0.3,
    "convention": 0.001,
}
# From a source it strays by where that stands: wholly in the result's own row, elsewhere, or nowhere in print.
BESIDE, APART, NOWHERE = 0.002, 0.05, 0.2

# --- Slips.

# How often a number is cut or rounded the wrong way; is one or two further off; has one wrong digit; has two digits
# exchanged; is its neighbour's; or has nothing to do with the truth.
MISROUNDED, NEARLY, MISTYPED, TRANSPOSED, COPIED, GARBAGE = 0.015, 0.002, 0.003, 0.001, 0.001, 0.003
# How often a long decimal bears the error of its arithmetic, which is spread over so many powers of e.
IMPRECISE, IMPRECISION_RANGE = 0.1, 20

# --- Chance.

# Unrelated numbers, and sizes that are not printed, are spread evenly over about so many powers of e.
CHANCE_RANGE, SIZE_RANGE = 4, 7
# How often an unrelated number is just 0, 1 or 100, and how often an interval's second end mirrors its first.
EDGE, MIRRORED = 0.1, 0.3
# One of our methods may be widened, as by t in place of z: how often, and by about what share of the half-width.
WIDENED_PRIOR, WIDENING = 0.01, 0.01
# The ends of a method that we lack are about this share of the half-width from ours. A few may be anywhere.
METHOD_SPREAD, UNLIKE_OURS = 0.15, 0.1
