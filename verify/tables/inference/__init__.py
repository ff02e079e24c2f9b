"""Which counts each printed result comes from, and how sure that is. docs/table-reading.md explains the score."""
