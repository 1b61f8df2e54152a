"""Buyers shop while things break, and what they were told is checked against the books."""
