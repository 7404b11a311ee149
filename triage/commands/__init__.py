"""One module for each `tracekb` command, and what the commands share."""
