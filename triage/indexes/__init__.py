"""This node's own indexes. They follow the log of changes, and can always be built again."""
