"""Tunes Python's garbage collector for a process that runs for a long time."""

import gc


def collect_less() -> None:
    """Leave what has been loaded so far out of all collections, and make those rarer.

    By default one starts after 700 new objects, so a single list of games would cause several.
    """
    gc.freeze()
    gc.set_threshold(5000)
