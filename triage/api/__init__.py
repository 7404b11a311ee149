"""The JSON API. Reading is guarded by triage.access, like the pages."""
