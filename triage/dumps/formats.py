"""The formats that `read_dump` recognises, as messages and pages name them."""

FORMATS = (
    "GitHub REST JSON or JSON Lines",
    "gh issue list --json",
    "gh issue view",
    "GraphQL replies",
    "python-github-backup",
    "github-metadata-backup",
    "github-to-sqlite",
    "migration archives",
    "GH Archive",
    "Hugging Face JSON Lines",
    "CSV",
    "gh2md Markdown",
    "text threads",
    "tracekb export",
)
UNKNOWN_FORMAT = f"unknown format; known are: {', '.join(FORMATS)}"
