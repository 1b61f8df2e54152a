"""Who may order how much. Each count is true only under its lock."""
