"""Keep Python's cycle collector from searching the whole heap for every window of Docs."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from ..core.windows import WINDOW_LINES

# A held Doc is 13 objects, so a window comes and goes below the first threshold. The other two are
# low, so that real garbage waits for no more than a few windows.
_THRESHOLDS = (20 * WINDOW_LINES, 0, 0)


@contextmanager
def rare_collections() -> Iterator[None]:
    """Held Docs would count as long-lived, and the searches they set off take half of a run.

    The collector stays on. Where blocks overlap, the one that raised the thresholds resets them.
    """
    before = gc.get_threshold()
    raised = 0 < before[0] < _THRESHOLDS[0]
    if raised:
        gc.set_threshold(*_THRESHOLDS)
    try:
        yield
    finally:
        if raised and gc.get_threshold()[0] == _THRESHOLDS[0]:
            gc.set_threshold(*before)
