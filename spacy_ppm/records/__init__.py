"""From a method's spans to what users get: final spans, and records with clean values."""

from .assembly import DOUBTFUL, Record, confidence, read_record, split_records
from .cleaner import Cleaner

__all__ = ["DOUBTFUL", "Cleaner", "Record", "confidence", "read_record", "split_records"]
