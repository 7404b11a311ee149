"""Celery over Redis. The database holds the work and a message only wakes a worker, so a lost
message is sent again by the next sweep, and a doubled one finds nothing to do."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from celery import Celery
from django.conf import settings
from kombu.connection import Connection
from kombu.exceptions import OperationalError
from redis import RedisError

EXPIRY_SECONDS = 60

app = Celery("tracekb")
app.conf.update(
    broker_read_url=settings.BROKER_URL,
    broker_write_url=settings.BROKER_URL,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_channel_error_retry=True,
    broker_transport_options={
        "socket_timeout": 10,
        "socket_connect_timeout": 10,
        "socket_keepalive": True,
    },
    accept_content=["json"],
    task_ignore_result=True,
    result_expires=None,
    # A solo worker takes one message at a time anyway. With a limit, an acknowledgement that
    # fails while Redis is down would keep its place for ever, and the worker would go deaf.
    worker_prefetch_multiplier=0,
    worker_enable_remote_control=False,  # a busy solo worker could not answer
    worker_cancel_long_running_tasks_on_connection_loss=False,
)


class BrokerDown(Exception):
    pass


def waiting_messages(queues: Sequence[str]) -> dict[str, int]:
    with _connected() as connection:
        return {queue: _length(connection, queue) for queue in queues}


def offer(queue: str, task: str, calls: Sequence[Sequence[int]]) -> None:
    """Sends nothing while messages wait, so a queue without a worker does not grow."""
    if not calls:
        return
    with _connected() as connection:
        for ids in () if _length(connection, queue) else calls:
            app.send_task(
                task, ids, queue=queue, connection=connection, expires=EXPIRY_SECONDS, retry=False
            )


def _length(connection: Connection, queue: str) -> int:
    channel: Any = connection.default_channel
    return int(channel.queue_declare(queue).message_count)


@contextmanager
def _connected() -> Iterator[Connection]:
    """Gives up after a second. By default, a silent Redis would block the caller for ever."""
    impatient = {"socket_timeout": 1, "socket_connect_timeout": 1, "max_retries": 0}
    try:
        with app.connection_for_write(transport_options=impatient) as connection:
            yield connection
    except (OperationalError, RedisError, OSError) as error:
        raise BrokerDown(str(error)) from None
