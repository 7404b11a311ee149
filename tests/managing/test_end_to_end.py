from playwright.sync_api import expect

from tests.github.server import FakeGitHub, refusal
from tests.processes import serving, tracekb, write_dump
from tests.threads import solved, thread, traceback

LOG = traceback("LedgerLocked: the ledger of March is held by another writer")


def test_an_admin_uploads_a_dump_follows_it_and_finds_its_error(page, tmp_path):
    file = write_dump(tmp_path / "issues.jsonl", [thread(7, LOG, comments=solved())])
    with serving(tmp_path / "data") as server:
        page.goto(f"{server.url}/manage")
        page.get_by_label("Username").fill("admin")
        page.get_by_label("Password").fill(server.admin_password)
        page.get_by_role("button", name="Sign in").click()

        page.get_by_label("Drop files here").set_input_files(file)
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_role("progressbar", name="Reading the dump")).to_be_visible()
        expect(page.get_by_text("Everything is searchable")).to_be_visible(timeout=120_000)
        expect(page.locator(".counts div", has_text="Added")).to_have_text("Added1")

        page.get_by_role("link", name="Paste an error").click()
        page.locator("textarea").fill(LOG)
        page.get_by_role("button", name="Search", exact=True).click()
        expect(page.get_by_text("Crash report 7")).to_be_visible()
        expect(page.get_by_text("pip install -U ledgerly")).to_be_visible()

        page.goto(f"{server.url}/admin/triage/token/add/")
        page.get_by_role("button", name="Save", exact=True).click()
        server.token = page.locator(".secret").inner_text()
        assert server.call("/api/manage/repositories")[0]["name"] == "acme/ledgerly"


def test_the_sync_command_waits_through_a_rate_limit(tmp_path):
    with FakeGitHub() as github:
        github.add_repository("acme/tool").add_issue("How do I start it?")
        github.fail_next(*[refusal(429, "Slow down", retry_after=1)] * 4)
        outcome = tracekb(tmp_path, "sync", "acme/tool", TRACEKB_GITHUB_URL=github.url)
    assert (outcome.returncode, outcome.stdout[:7]) == (0, "1 added")
    assert "rate limit" in outcome.stderr and outcome.stderr.count("Without a token") == 1
    assert '"kind":"sync"' in tracekb(tmp_path, "export", "-").stdout
