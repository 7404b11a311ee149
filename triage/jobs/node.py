"""What a web node runs beside its requests."""

import threading

from django.conf import settings

from triage.indexes.live import live
from triage.jobs.runner import STEPS, repeat, start_children
from triage.pipeline.embedding import choose_model
from triage.pipeline.samples import load_samples_if_empty
from triage.pipeline.setup import prepare_base


def start_node() -> None:
    prepare_base()
    choose_model()
    load_samples_if_empty()
    start_children(["index"] if settings.BROKER_URL else STEPS, to_stay=True)
    for step in (live.follow_text, live.follow_vectors):
        threading.Thread(target=repeat, args=[step], daemon=True).start()
