import subprocess
import sys

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer

from tests.threads import thread, traceback
from triage import models
from triage.indexes import vectors as vector_index
from triage.indexes.live import live
from triage.pipeline.removing import delete_thread
from triage.search import Filters, search
from triage.vectors import DEFAULT_MODEL, Encoder, load_encoder, neighbours

TEXTS = [
    "KeyError: 'iban'",
    "ValueError: the ledger is out of balance by a lot",
    "SIGKILL",
    "E: x y",
]


def test_vectors_agree_with_the_plain_model_in_order():
    plain = SentenceTransformer(DEFAULT_MODEL, device="cpu").encode(
        TEXTS, normalize_embeddings=True
    )
    assert ((load_encoder(DEFAULT_MODEL).encode(TEXTS) * plain).sum(axis=1) > 0.99).all()


def test_a_full_card_halves_the_batch():
    encoder = Encoder(DEFAULT_MODEL)
    expected = encoder.encode(TEXTS)

    def fits_two(_module, inputs):
        if len(inputs[0]["input_ids"]) > 2:
            raise torch.OutOfMemoryError("CUDA out of memory")

    encoder._model.register_forward_pre_hook(fits_two)
    assert ((encoder.encode(TEXTS) * expected).sum(axis=1) > 0.999).all()
    assert encoder.batch_size == 2


def test_the_encoder_needs_no_django_and_django_no_torch():
    check = (
        "import sys, triage.vectors, benchmarks.encoder; assert 'django' not in sys.modules;"
        "import django; django.setup(); import kb.urls; assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", check], check=True)


def clustered_vectors(count):
    random = np.random.default_rng(0)
    vectors = random.normal(size=(100, 64))[random.integers(100, size=count)]
    vectors += 0.5 * random.normal(size=vectors.shape)
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


@pytest.mark.parametrize("exact_up_to", [10_000, 1000])
def test_ids_stay_right_through_removals(monkeypatch, exact_up_to):
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", exact_up_to)
    vectors, ids = clustered_vectors(6000), np.arange(6000) * 2**40 + 7
    index = neighbours.Neighbours.sized_for(6000, vectors[: neighbours.sample_size(6000)])
    assert index.is_exact == (exact_up_to == 10_000)
    index.add(ids, vectors)
    index.remove([*ids[::2], 12345])
    kept, kept_ids = vectors[1::2], ids[1::2]
    recalls = [
        len(set(index.nearest(query, 10)) & set(kept_ids[np.argsort(-(kept @ query))[:10]])) / 10
        for query in vectors[:200]
    ]
    assert np.mean(recalls) >= 0.98
    assert list(index.vectors_of(map(int, ids[:4]))) == [ids[1], ids[3]]


def test_a_growing_base_turns_approximate_and_stays_right(base, monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 20)
    logs = [traceback(f"LookupError: no rate for {a}{b}{a}ium") for a in "bcdfg" for b in "aeiouy"]
    base.add(*(thread(n, log) for n, log in enumerate(logs[:10])))
    assert live.vectors[0].is_exact
    base.add(*(thread(n, log, repository="acme/new") for n, log in enumerate(logs[10:], 10)))
    delete_thread(models.Thread.objects.get(number=0))
    base.settle()
    assert (live.vectors[0].is_exact, len(live.vectors[0])) == (False, 29)
    results = search(logs[3], filters=Filters(repositories=["acme/new"])).results
    assert {result.thread.repository.name for result in results} == {"acme/new"}

    space, saved = live.vectors[0].space, vector_index.file().read_bytes()
    for content in (saved, saved[:-500]):
        vector_index.file().write_bytes(content)
        restarted = vector_index.VectorIndex(space)
        restarted.catch_up()
        assert len(restarted) == 29
