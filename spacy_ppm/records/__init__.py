"""From a method's spans to what users get: final spans, and records with clean values."""

from .assembly import Record, confidence, read_record, split_records
from .cleaner import Cleaner

__all__ = ["Cleaner", "Record", "confidence", "read_record", "split_records"]
