"""The HTTP API: a module or folder for each area, and in `base` what they share."""
