"""The indexes and the model that this process searches with."""

import logging
import threading
import time
from pathlib import Path

from django.conf import settings

from triage.indexes import log, text
from triage.indexes.keywords import Keywords
from triage.indexes.vectors import VectorIndex
from triage.models import Space
from triage.vectors import Encoder, ModelUnavailable, load_encoder

RETRY_MODEL_SECONDS = 60

logger = logging.getLogger(__name__)


class Live:
    def __init__(self) -> None:
        self.keywords: Keywords | None = None
        self.text_position = log.Position()
        # One attribute, so that a search never pairs one model's index with another's encoder.
        self.vectors: tuple[VectorIndex, Encoder] | None = None
        self.model_error = ""
        self.has_tried_model = False
        self._commit: object = None
        self._sizes: dict[Path, int] = {}
        self._retry_at = 0.0
        self._following = threading.Lock()

    @property
    def is_ready(self) -> bool:
        """Whether search gives what it will go on giving. It answers by keywords even earlier."""
        return self.keywords is not None and self.has_tried_model

    def newest_keywords(self) -> Keywords | None:
        """Waits for no thread, so that an import that has just returned is found."""
        if text.last_commit() != self._commit:
            self.follow_text()
        return self.keywords

    def follow_text(self) -> None:
        """Picks up what the writer of the text index has committed."""
        commit, sizes = text.last_commit(), text.file_sizes()
        if any(size < self._sizes.get(file, 0) for file, size in sizes.items()):
            # Reading past the end of a mapped file would kill this process.
            logger.warning("A file of the text index was cut short. Search waits for a new one.")
            self.keywords = self._commit = None
        self._sizes = sizes
        if commit != self._commit and (current := text.open_current()):
            self.keywords, self.text_position = Keywords(current[0]), current[1]
            self._commit = commit

    def follow_vectors(self) -> None:
        with self._following:
            space = Space.objects.filter(is_active=True).first()
            if space and (self.vectors is None or self.vectors[0].space != space):
                self._open(space)
            while self.vectors and self.vectors[0].catch_up():
                pass
            self.has_tried_model = True

    def refresh(self) -> None:
        """Brings everything up to date now, for a process with no threads that do so."""
        while text.catch_up():
            pass
        self.follow_text()
        self.follow_vectors()

    def _open(self, space: Space) -> None:
        if time.monotonic() < self._retry_at:
            return
        try:
            encoder = load_encoder(space.model, settings.DEVICE)
        except ModelUnavailable as error:
            logger.warning("%s Searching by keywords alone.", error)
            self.vectors, self.model_error = None, str(error)
            self._retry_at = time.monotonic() + RETRY_MODEL_SECONDS
        else:
            self.vectors, self.model_error = (VectorIndex(space), encoder), ""


live = Live()
