import re
from html import unescape
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.threads import traceback
from triage.rendering import MAX_LENGTH, MAX_PROSE, all_to_html, first_code_block, to_html


def visible(html):
    return unescape(re.sub("<[^>]*>", "", html))


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("one\ntwo", "one<br>\ntwo"),
        ("| a |\n|---|\n| b |", "<td>b</td>"),
        ("<details><summary>Log</summary>\n\n**x**\n</details>", "<summary>Log</summary>"),
        (">>> import a\nTraceback (most recent call last):", "<code>&gt;&gt;&gt; import a\nTrace"),
        ('> File "a.py", line 1, in b', '<blockquote>\n<pre tabindex="0"><code>File'),
        ("It says `Traceback (most recent call last)` only", "<p>It says <code>"),
        ("~~old~~", "<s>old</s>"),
        ("# Title", '<p class="heading">Title</p>'),
        ("```python\nimport os\n```", '<span class="kn">import</span>'),
        ("```nonesuch\na < b\n```", "<code>a &lt; b\n</code>"),
        ("\x1b[31mred\x1b[0m", "<p>red</p>"),
    ],
)
def test_githubs_markdown_is_rendered(text, html):
    assert html in to_html(text)


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("[docs](https://example.org/a)", "https://example.org/a"),
        ("See https://example.org/a_(b)?c=1.", "https://example.org/a_(b)?c=1"),
        ("(https://example.org/a)", "https://example.org/a"),
        ("[https://example.org/…](https://example.org/long)", "https://example.org/long"),
        ("![plot](https://example.org/p.png)", "https://example.org/p.png"),
        ('<img width=9 src="https://example.org/p.png">', "https://example.org/p.png"),
    ],
)
def test_addresses_and_images_become_guarded_links(text, address):
    links = re.findall('<a href="([^"]*)"[^>]* rel="nofollow noopener noreferrer"', to_html(text))
    assert links == [address]
    assert "<img" not in to_html(text)


def test_an_image_inside_a_link_leads_to_the_link():
    html = to_html("[![Open it](https://example.org/badge.svg)](https://example.org/notebook)")
    assert re.findall('href="([^"]*)"', html) == ["https://example.org/notebook"]


@pytest.mark.parametrize("text", ["[a](javascript:x())", "[a](/sign-out)", "setup.py"])
def test_only_web_addresses_are_linked(text):
    assert "href" not in to_html(text)


@pytest.mark.parametrize(
    "text",
    [
        "It fails in <module> and in __init__.py",
        "<module>",
        "See C:\\h5py\\__init__.py",
        "Use vector<int> or <your token>",
        "<script>alert(1)</script>",
        'Traceback (most recent call last):\n  File "C:\\_a\\__init__.py", line 1, in <module>\n'
        "    f(*args, **kwargs) * 2 ** n*\nKeyError: '_x_'",
        "\tat a.B.<init>(B.java:3)\n\tat a.C.run(C.java:9)",
    ],
)
def test_what_only_looks_like_markup_is_kept(text):
    assert text.split() == visible(to_html(text)).split()


def test_an_unfenced_traceback_is_code_and_the_prose_around_it_is_not():
    html = to_html(f"I get:\n{traceback('KeyError: 1')}\nAny **ideas**?")
    assert re.fullmatch(r"<p>I get:</p>\s<pre.*KeyError.*</pre><p>Any <strong>.*", html, re.S)


def test_comments_of_issue_templates_stay_hidden():
    assert visible(to_html("<!-- Describe the bug -->\nIt broke")).strip() == "It broke"


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("console", "$ pip install x\ndone\n$ echo \\\n"),
        ("pytb", 'Traceback (most recent call last):\n  File "a.py", line 15,in <module> b\n'),
        ("pycon", '>>> b\nTraceback (most recent call last):\n  File "a.py", line 15,in b\n'),
    ],
)
def test_highlighting_ends_and_drops_no_line(language, code):
    assert visible(to_html(f"```{language}\n{code}```")) == code


@pytest.mark.parametrize("length", [MAX_PROSE, MAX_LENGTH])
def test_text_past_the_limits_is_shown_as_typed(length):
    text = "*a* <b> [" * (length // 8)
    assert visible(to_html(text)).strip() == text


def test_a_table_with_missing_cells_cannot_blow_up():
    text = ("|a" * 200 + "\n" + "|-" * 200 + "\n" + "a\n" * 300 + "\n") * 40
    assert len(to_html(text)) < 10 * len(text)


def test_texts_past_a_pages_time_are_shown_as_typed():
    assert visible(all_to_html(["**a** <b>"], seconds=0)[0]) == "**a** <b>"


def test_the_first_code_block_is_found():
    assert first_code_block("Hi\n\n```text\none\n```\n\n```\ntwo\n```") == "one\n"


class Inert(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("script", "img", "svg", "style", "form", "input", "iframe")
        assert set(dict(attributes)) <= {"href", "rel", "target", "class", "tabindex"}
        assert dict(attributes).get("href", "https:").startswith("https:")
        assert "notice" not in dict(attributes).get("class", "")


PIECES = [
    "<script>", "<img src=x onerror=y()>", "<svg>", "<a href='javascript:y()'>", "<form>", "</div>",
    "<p class=notice style=color:red id=paste>", "<input name=text>", "```", "`", "\n", "\n\n", '"',
    "[", "![", "](", ")", "<", ">", "<!--", "-->", "https://example.org/", " onclick=y() ",
]  # fmt: skip


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_markup_can_run_load_or_pose_as_the_page(text):
    Inert().feed(to_html(text))
