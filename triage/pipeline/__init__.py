"""Everything that writes to the base. Each stage finds its own work, and is safe to run twice."""
