"""What stands between Granian and Django, so that a crowd cannot take every thread."""
