"""The pages for failure types, groups and the worklist, and staff's changes to them."""
