"""A seeded stream of distinct examples with their rulings, in flat memory."""

import hashlib
import math
from collections.abc import Generator
from contextlib import closing
from functools import partial

from verify.evaluate.rulings import Point, Status
from verify.search.sampling import Batch, run_batch
from verify.search.statements import StatementProperty, Trial
from verify.workers.pool import ordered_map

# Hypothesis keeps about 3 kB for each example of a run, and begins every run with the same simple ones.
SMALLEST_BATCH, LARGEST_BATCH = 20, 250
# A domain counts as exhausted once batches of this many examples in all have brought nothing new.
FRUITLESS_EXAMPLES = 500


class Seen:
    """A Bloom filter. It now and then takes a new point for an old one, never the reverse, so counts never flatter."""

    def __init__(self, capacity: int) -> None:
        self._bits = bytearray(2 * capacity + 2**12)

    def add(self, point: Point) -> bool:
        """Whether the point is new."""
        text = " ".join(f"{value.numerator:x}/{value.denominator:x}" for _, value in sorted(point.items()))
        digest = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=32).digest())
        new = False
        for _ in range(6):
            digest, position = divmod(digest, 8 * len(self._bits))
            index, mask = position // 8, 1 << position % 8
            new = new or not self._bits[index] & mask
            self._bits[index] |= mask
        return new


def trials(
    subject: StatementProperty, count: int, seed: int, jobs: int | None = 1
) -> Generator[tuple[Batch, Trial], None, None]:
    """`count` distinct examples, or fewer if no more can be found, each with the batch that can shrink it.

    Each batch has a seed of its own, and they are read in turn, so the number of jobs does not change the stream.
    """
    seen, fruitless, started = Seen(count), 0, 0
    while True:
        # Batches repeat some of each other's examples, so further rounds make up the count.
        batches = math.ceil(count / LARGEST_BATCH)
        size = min(max(math.ceil(count / batches), SMALLEST_BATCH, fruitless), LARGEST_BATCH)
        indices, started = range(started, started + batches), started + batches
        with closing(ordered_map(partial(run_batch, subject, size, seed), indices, jobs)) as finished:
            for batch in finished:
                fruitless += size
                for point, ruling in batch.trials:
                    if seen.add(point):
                        yield batch, (point, ruling)
                        if ruling.status is not Status.OUT_OF_REACH:
                            count, fruitless = count - 1, 0
                        if count == 0:
                            return
                if fruitless >= FRUITLESS_EXAMPLES:
                    return
