"""Python's collector of cycles, tuned for a process that is ours alone."""

import atexit
import gc

# More objects than loading a command makes. At Python's 700, a tenth of a short run goes on looking for garbage.
OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_seldom() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # This skips the collection at exit, which frees nothing that the exit would not.
