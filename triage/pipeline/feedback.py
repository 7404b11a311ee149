"""What readers leave behind: votes on matches, and searches that they ask to share."""

from collections.abc import Mapping

from triage.failures import read_failures
from triage.masking import mask_home_folders, mask_secrets
from triage.models import SavedSearch, Thread, Vote
from triage.shortening import shortened


def vote(thread: Thread, helped: bool) -> None:
    Vote.objects.create(thread=thread, helped=helped)


def save_search(text: str, options: Mapping[str, str]) -> SavedSearch:
    # Masking comes first, since half a secret would no longer look like one.
    text = mask_home_folders(mask_secrets(text))
    return SavedSearch.objects.create(text=shortened(text, read_failures(text)), options=options)
