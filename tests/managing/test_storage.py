import io
import random

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from triage.models import Chunk

pytestmark = pytest.mark.usefixtures("database_storage")


@pytest.mark.parametrize("size", [0, 1, 63, 64, 65, 640])
def test_a_file_comes_back_as_it_went_in(size):
    data = random.Random(size).randbytes(size)
    name = default_storage.save("dump", ContentFile(data))
    with default_storage.open(name) as file:
        assert (file.read(), default_storage.size(name)) == (data, size)


def test_seeks_and_reads_agree_with_a_file_in_memory():
    chance = random.Random(1)
    data = chance.randbytes(1000)
    ours, plain = (
        default_storage.open(default_storage.save("d", ContentFile(data))),
        io.BytesIO(data),
    )
    for _ in range(200):
        to = chance.choice([(chance.randrange(1100), 0), (-chance.randrange(1000), 2), (5, 1)])
        count = chance.randrange(200)
        assert (ours.seek(*to), ours.read(count)) == (plain.seek(*to), plain.read(count))


def test_a_read_fetches_only_the_chunk_that_it_needs(django_assert_num_queries):
    file = default_storage.open(default_storage.save("dump", ContentFile(bytes(6400))))
    with django_assert_num_queries(1):
        file.seek(3200)
        assert file.read(10) == bytes(10)


def test_a_deleted_file_is_gone():
    default_storage.delete(default_storage.save("dump", ContentFile(bytes(200))))
    assert not Chunk.objects.exists()
    with pytest.raises(FileNotFoundError):
        default_storage.open("dump")
