"""What a table prints, and where: its headings, rows, numbers and results. Nothing is decided here."""
