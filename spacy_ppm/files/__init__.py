"""Read KBs, lists and forms; write tables, pages and forms."""
