from triage.clusters.overlay import Merges, Overlay


def test_merges_never_close_a_circle():
    merges = Merges()
    for source, target in ("ab", "bc", "ca"):
        merges.add(source, target)
    assert [merges.into(id_) for id_ in "abc"] == ["c", "c", ""]


def test_the_survivor_of_a_merge_keeps_its_own_value_or_inherits_one():
    merges = Merges()
    merges.add("a", "b")
    assert merges.gathered({"a": "one"}) == {"b": "one"}
    assert merges.gathered({"b": "two", "a": "one"}) == {"b": "two"}


def test_the_later_of_two_moves_wins():
    overlay = Overlay()
    overlay.place([("print", 1)], "first")
    overlay.place([("print", None)], "second")
    overlay.place([("print", 2)], "third")
    places = [overlay.group_of("print", n, "found") for n in (1, 2, 3)]
    assert places == ["second", "third", "second"]
