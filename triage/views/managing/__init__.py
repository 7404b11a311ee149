"""The staff's pages: imports, syncs, repositories and feedback."""
