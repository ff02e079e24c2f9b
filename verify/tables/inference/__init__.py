"""Which counts each printed result comes from, and how sure that is. docs/table-reading.md explains the score.

A result is one printed percentage or interval, and a series is a column or row of results that are printed alike. A
source says where a result's counts stand, and a convention by which family, method and level its ends were made. A size
is a count's denominator: the number of trials, or the exposure. An excuse is a reason why a result may be right though
no source gives it. A hypothesis is a source with its convention, or an excuse.

Start at `TablePlan.infer` in plans.py. It searches each series for sources and conventions, lists each result's
hypotheses, weighs them together with its neighbours', and concludes how the result is to be judged.
"""
