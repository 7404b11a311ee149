from playwright.sync_api import expect

from tests.browsing.cases import KEY, MISSING
from tests.processes import serving, tracekb, write_dump
from tests.threads import solved, thread


def test_from_the_overview_to_an_answer_and_staffs_own(page, tmp_path):
    threads = [
        thread(1, MISSING, comments=solved("Run `pip install pyyaml` and try again.")),
        thread(2, MISSING, day=40),
        thread(3, KEY, day=80),
    ]
    imported = tracekb(tmp_path / "data", "import", write_dump(tmp_path / "dump.jsonl", threads))
    assert imported.returncode == 0, imported.stderr
    with serving(tmp_path / "data") as server:
        page.goto(server.url)
        page.get_by_role("link", name="Failure types").click()
        page.get_by_label("Package").fill("ledgerly")
        page.get_by_role("button", name="Filter").click()
        expect(page.locator("#types li")).to_have_count(1)
        page.locator("#types").get_by_role("link", name="Missing module").click()
        page.get_by_role("link", name="No module named 'yaml'").click()
        expect(page.locator("#answers")).to_contain_text("pip install pyyaml")

        page.get_by_role("link", name="Sign in").click()
        page.locator("[name=username]").fill("admin")
        page.locator("[name=password]").fill(server.admin_password)
        page.keyboard.press("Enter")
        page.get_by_label("The answer that search shows first").fill("Install the **yaml** extra.")
        page.get_by_role("button", name="Save the answer").click()
        expect(page.locator("#answers article").first).to_contain_text("Install the yaml extra.")
        page.get_by_role("button", name="Undo").click()
        expect(page.locator("#answers")).not_to_contain_text("yaml extra")
