"""Another name for `verify.workers.pool`."""

import sys

from verify.workers import pool
from verify.workers.pool import job_count, ordered_map

__all__ = ["job_count", "ordered_map"]

sys.modules[__name__] = pool
