"""Compile inner loops with numba, once per install, and say so."""

import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def jit(function: Function) -> Function:
    """For a loop that makes no arrays.

    It then need not count references to its arguments, which is a tenth of one line's time.
    """
    return _compile(function, _nrt=False)


def jit_with_arrays(function: Function) -> Function:
    return _compile(function)


def _compile(function: Function, **options: Any) -> Function:
    """numba keeps the result beside the source, or in the user's cache if that is read-only."""
    compiled = numba.njit(error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # neither can be written, so each process compiles for itself
        compiled.enable_caching()
    return cast(Function, compiled)


class _CompileNotice(event.Listener):
    said = False

    def on_start(self, compiling: event.Event) -> None:
        if not self.said and str(compiling.data["dispatcher"].__module__).startswith(__package__):
            self.said = True
            print("spacy_ppm is compiling its inner loops, once per install.", file=sys.stderr)

    def on_end(self, compiled: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
