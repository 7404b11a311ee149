import pytest

from triage.answers.wording import read_wording


@pytest.mark.parametrize(
    ("body", "cue"),
    [
        ("That fixed it, thanks.", "worked"),
        ("Fixed it in the latest commit.", "shipped"),
        ("It doesn’t work.", "failed"),
        ("I'm getting the exact same error", "me_too"),
        ("Thanks! It works\n\nOn Monday, Max <max@example.org> wrote:\n> no luck", "worked"),
        ("```\n" + "log line\n" * 2000 + "```\nI solved it by upgrading.", "solved"),
    ],
    ids=lambda value: value[:24],
)
def test_a_cue_is_read(body, cue):
    assert cue in read_wording(body).cues


@pytest.mark.parametrize(
    ("body", "cue"),
    [
        ("It has not worked.", "worked"),
        ("Let me know if it works.", "worked"),
        ("Reopen if it doesn't work.", "failed"),
        ("Is this fixed in 2.0?", "shipped"),
        ("> It works now\n\nHow?", "worked"),
        ("```\nassert it works\n```", "worked"),
        ("~~It works now.~~", "worked"),
        ("Okay\n\nOn Monday, Max <max@example.org> wrote:\nIt works now.", "worked"),
    ],
)
def test_a_cue_is_not_read(body, cue):
    assert cue not in read_wording(body).cues
