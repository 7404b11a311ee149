"""A sentence-transformers model on the best device at hand."""

import logging
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from triage.vectors.storage import Vectors

if TYPE_CHECKING:
    import torch

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MAX_TOKENS = 96
_HUB_SECONDS = 30
_UNRELATED = (
    "KeyError: 'price'",
    "ConnectionRefusedError: connection refused",
    "NullPointerException at Cart.total",
    "undefined reference to symbol sqrt",
    "ValueError: shapes are not aligned",
    "panic: send on closed channel",
)

logger = logging.getLogger(__name__)


class ModelUnavailable(Exception):
    pass


class Encoder:
    def __init__(self, model: str, device: str = "") -> None:
        self._model = _load(model, device)
        self._model.max_seq_length = min(MAX_TOKENS, self._model.max_seq_length or MAX_TOKENS)
        self._model.to(_fastest_type(self._model.device)).eval()
        self._lock = threading.Lock()  # tokenizers give wrong lengths when threads share them
        self._threads = max(1, _cores() - 1)  # one core stays free for the rest
        self.device = str(self._model.device)
        self.batch_size = 32 if self.device == "cpu" else 1024

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors, in the order of the texts. Halves the batch when the card is full."""
        import torch

        order = sorted(range(len(texts)), key=lambda place: -len(texts[place]))
        with self._lock:
            torch.set_num_threads(self._threads)
            while True:
                try:
                    vectors = self._encode_sorted([texts[place] for place in order])
                    return vectors[np.argsort(order)]
                except RuntimeError as error:
                    # MPS has no exception class of its own for this.
                    is_full = isinstance(error, torch.OutOfMemoryError)
                    if not (is_full or "out of memory" in str(error)) or self.batch_size == 1:
                        raise
                    self.batch_size //= 2

    @cached_property
    def unrelated_cosine(self) -> float:
        """What this model gives to errors that have nothing in common. Models differ widely."""
        vectors = self.encode(_UNRELATED)
        return float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())

    def _encode_sorted(self, texts: list[str]) -> Vectors:
        import torch

        parts = []
        with torch.inference_mode():
            for features in self._tokenised(texts):
                on_device = {
                    name: value.to(self.device, non_blocking=self.device.startswith("cuda"))
                    if torch.is_tensor(value)
                    else value
                    for name, value in features.items()
                }
                parts.append(self._model(on_device)["sentence_embedding"])
            return torch.nn.functional.normalize(torch.cat(parts).float()).cpu().numpy()

    def _tokenised(self, texts: list[str]) -> Iterator[dict[str, Any]]:
        """On a GPU, a thread tokenises ahead while the card works."""
        batches = [texts[i : i + self.batch_size] for i in range(0, len(texts), self.batch_size)]
        if self.device == "cpu" or len(batches) == 1:
            yield from map(self._model.preprocess, batches)
        else:
            with ThreadPoolExecutor(1) as tokeniser:
                yield from tokeniser.map(self._model.preprocess, batches)


@lru_cache(maxsize=2)  # the active model, and the one that the base is moving to
def load_encoder(model: str, device: str = "") -> Encoder:
    try:
        return Encoder(model, device)
    except Exception as error:  # hubs, files and drivers fail in many ways
        cause = str(error).strip().partition("\n")[0]
        raise ModelUnavailable(
            f"The model {model} could not be downloaded or loaded: {cause.rstrip('.')}."
        ) from error


def _load(model: str, device: str) -> Any:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError, HFValidationError
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging as transformers_logging

    transformers_logging.disable_progress_bar()
    with suppress(OSError, ValueError):
        return SentenceTransformer(model, device=device or None, local_files_only=True)
    # One try tells whether the hub is in reach. The download would retry for over a minute.
    with suppress(HfHubHTTPError, HFValidationError):
        get_hf_file_metadata(hf_hub_url(model, "config.json"), timeout=_HUB_SECONDS)
        logger.info("Downloading the model %s", model)
    transformers_logging.enable_progress_bar()
    return SentenceTransformer(model, device=device or None)


@cache
def _cores() -> int:
    """As torch counts them before anything sets its threads."""
    import torch

    return torch.get_num_threads()


def _fastest_type(device: "torch.device") -> "torch.dtype":
    import torch

    if device.type != "cpu":
        return torch.float16
    # Without instructions for it, bfloat16 is slower than float32.
    has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return torch.bfloat16 if has_bfloat16 else torch.float32
