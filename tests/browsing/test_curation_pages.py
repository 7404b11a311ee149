import pytest

from tests.browsing.cases import group_of, text, thread_ids
from triage.models import Decision


def change(client, number, **data):
    return client.post(f"{group_of(number).get_absolute_url()}/change", data)


def test_only_staff_may(filled, client, django_user_model):
    assert change(client, 1, action="name", name="x").url.startswith("/sign-in")
    client.force_login(django_user_model.objects.create_user("reader"))
    assert change(client, 1, action="name", name="x").status_code == 403
    assert client.get("/changes").status_code == 403
    assert not Decision.objects.exists()


def test_a_merged_group_redirects_until_the_merge_is_undone(filled, staff_client):
    source, target = (group_of(n).get_absolute_url() for n in (4, 1))
    change(staff_client, 4, action="merge", group=f"http://localhost{target}?page=2")
    assert staff_client.get(source).url == target
    assert "admin merged the group" in text(staff_client, "/changes")
    assert staff_client.post(f"/changes/{Decision.objects.get().pk}/undo").url == source
    assert "Seen once" in text(staff_client, source)


def test_a_merged_type_redirects(filled, staff_client):
    staff_client.post("/types/missing-key/change", {"action": "merge", "failure_type": "timeout"})
    assert staff_client.get("/types/missing-key").url == "/types/timeout"
    assert "'currency'" in text(staff_client, "/types/timeout")


def test_the_address_of_an_undone_split_leads_back(filled, staff_client):
    new = change(staff_client, 1, action="split", threads=[*thread_ids(2), "x"]).url
    assert "Seen once" in text(staff_client, new)
    staff_client.post(f"/changes/{Decision.objects.get().pk}/undo")
    assert staff_client.get(new).url == group_of(1).get_absolute_url()


def test_a_group_moves_to_a_new_type(filled, staff_client):
    change(staff_client, 4, action="move", name="Деньги")
    assert "Деньги 1 report" in text(staff_client, "/types")


@pytest.mark.parametrize(
    "data",
    [{"action": "merge", "group": "f" * 16}, {"action": "move"}, {"action": "split"}, {"action": "name", "name": "\0"}, {}],
)  # fmt: skip
def test_bad_input_is_refused_with_a_reason(filled, staff_client, data):
    response = change(staff_client, 1, **data)
    assert response.status_code == 400 and str(response.context["refusal"])
    assert not Decision.objects.exists()
