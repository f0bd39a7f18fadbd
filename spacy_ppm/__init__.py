"""Turn messy lists into fields, from a table of known values alone."""
