"""Every process that we start.

`limits` runs one call under a time limit, in one of the killable `children`. `crew` keeps such children for many
tasks. `pool` maps a function over all cores.
"""
