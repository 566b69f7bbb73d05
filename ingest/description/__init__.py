"""Descriptive metadata: its values, dates, terms and headings."""
