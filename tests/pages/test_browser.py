"""The pages in a real browser, against `tracekb serve` with its samples."""

import pytest
from playwright.sync_api import expect

from tests.processes import serving, wait_for
from triage.failures import MAX_PASTE_BYTES

LOG = "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 20.00 MiB."
DROP = """bytes => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "run.log"));
    paste.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("pages") / "data") as server:
        wait_for(lambda: server.search(LOG)["results"])
        yield server.url


def expect_results(page):
    expect(page.locator("h1")).to_contain_text("OutOfMemoryError")
    expect(page.locator(".result h3", has_text="CUDA out of memory")).to_be_attached()
    assert "CUDA" not in page.url


def try_a_sample(page, url):
    page.goto(url)
    page.get_by_role("button", name="CUDA out of memory").click()
    expect_results(page)


def test_control_enter_searches(page, url):
    page.goto(url)
    page.fill("#paste", LOG)
    page.keyboard.press("Control+Enter")
    expect_results(page)


def test_a_dropped_powershell_log_is_searched(page, url):
    page.goto(url)
    page.evaluate(DROP, list(f"{LOG}\r\n".encode("utf-16")))
    expect_results(page)


def test_a_file_over_the_limit_is_refused_before_it_is_sent(page, url):
    page.goto(url)
    page.evaluate(DROP, MAX_PASTE_BYTES + 1)
    expect(page.get_by_role("alert")).to_contain_text("over 10 MB")
    assert page.url == f"{url}/"


def test_the_code_of_an_answer_is_copied(page, url):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    try_a_sample(page, url)
    block = page.locator(".answer .copyable").first
    block.get_by_role("button", name="Copy").click()
    expect(block.get_by_role("button")).to_have_text("Copied")
    assert (
        page.evaluate("navigator.clipboard.readText()") == block.locator("pre").inner_text().strip()
    )


def test_a_vote_is_sent_without_the_paste(page, url):
    try_a_sample(page, url)
    with page.expect_request("**/votes*") as sent:
        page.get_by_role("button", name="This helped").first.click()
    expect(page.locator(".votes").first).to_have_text("Thanks, that is counted.")
    assert "CUDA" not in sent.value.post_data


def test_everything_works_without_javascript(browser, url):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        try_a_sample(page, url)
        page.get_by_text("Edit the paste").click()
        page.get_by_role("button", name="Search", exact=True).click()
        page.get_by_role("button", name="Wrong match").first.click()
        expect(page.locator(".votes").first).to_have_text("Thanks, that is counted.")
        page.get_by_text("Filters", exact=True).click()
        page.get_by_label("Repository").fill("samples/pytorch")
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Clear the filters")).to_be_visible()
        page.get_by_role("button", name="Save and share").click()
        page.goto(page.locator(".shared-link pre").inner_text())
        expect_results(page)
        expect(page.get_by_label("Repository")).to_have_value("samples/pytorch")


def test_results_fit_a_phone(page, url):
    page.set_viewport_size({"width": 360, "height": 700})
    try_a_sample(page, url)
    page.get_by_text("Compare the tracebacks").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_api_docs_load_nothing_from_elsewhere(page, url):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{url}/api/docs")
    page.get_by_text("/api/search").click()
    expect(page.get_by_role("button", name="Try it out")).to_be_visible()
    assert all(address.startswith((url, "data:")) for address in asked)
