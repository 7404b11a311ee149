"""Reads a repository's issues from GitHub or GitHub Enterprise Server, page by page."""

from triage.github.client import NO_TOKEN_NOTICE, RateLimited, SyncError
from triage.github.sync import GitHub, Page

__all__ = ["NO_TOKEN_NOTICE", "GitHub", "Page", "RateLimited", "SyncError"]
