"""Refuse settings that make no sense, before any work is done."""

from math import inf

from ..errors import PPMError
from ..models.kernels import find_kernel
from ..models.method import EVIDENCE, Settings

METHODS = ("joint", "published")


def check_method(method: str) -> None:
    if method not in METHODS:
        raise PPMError(f"There is no method called {method!r}: choose joint or published.")


def check_window(window: int, unit: str) -> None:
    if window < 1:
        raise PPMError(f"A window can't hold {window} {unit}: give a number from 1 up.")


def check_layout(settings: Settings) -> None:
    find_kernel(settings.kernel)
    if settings.sigma is not None and not 0 <= settings.sigma < inf:
        raise PPMError(
            f"Sigma can't be {settings.sigma}: give a number from 0 up, or leave it out."
        )
    if unknown := [name for name in settings.evidence if name not in EVIDENCE]:
        raise PPMError(f"There is no evidence called {unknown[0]!r}: choose sequence or position.")
