"""The saved format: a header with a version and a checksum, then plain data in msgpack."""

import struct
import zlib
from typing import Any

import numpy as np
import srsly

from ..errors import PPMError
from ..models.method import State
from .migrations import MIGRATIONS

FORMAT_VERSION = 2
_MAGIC = b"spacy_ppm\n"
_HEADER = struct.Struct(f">{len(_MAGIC)}sHI")
_DAMAGED = "The saved model is cut short or damaged: copy it again, or fit it anew."


def pack(state: State) -> bytes:
    body = srsly.msgpack_dumps(state)
    return _HEADER.pack(_MAGIC, FORMAT_VERSION, zlib.crc32(body)) + body


def unpack(data: bytes) -> State:
    if len(data) < _HEADER.size or not data.startswith(_MAGIC):
        raise PPMError(_DAMAGED)
    _, version, checksum = _HEADER.unpack_from(data)
    if version > FORMAT_VERSION:
        raise PPMError(
            f"The model was saved in format {version} by a newer spacy_ppm, and this one reads "
            f"up to format {FORMAT_VERSION}: upgrade spacy_ppm."
        )
    body = data[_HEADER.size :]
    if not version or zlib.crc32(body) != checksum:
        raise PPMError(_DAMAGED)
    state: State = _writable(srsly.msgpack_loads(body))
    for earlier in range(version, FORMAT_VERSION):
        MIGRATIONS[earlier](state)
    return state


def _writable(value: Any) -> Any:
    """srsly gives read-only arrays, for which numba would compile every loop a second time."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, dict):
        return {key: _writable(item) for key, item in value.items()}
    if isinstance(value, list) and value and not isinstance(value[0], str):
        return [_writable(item) for item in value]
    return value
