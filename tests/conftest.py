import shutil

import pytest
from django.core.cache import cache
from django.test import Client
from playwright.sync_api import sync_playwright

from triage.indexes.live import live
from triage.pipeline.embedding import choose_model
from triage.pipeline.stages import run_stages
from triage.pipeline.storing import Report, store


class Base:
    """An empty base in this process, with the real model and indexes."""

    def add(self, *records):
        report = Report()
        store(records, report)
        self.settle()
        return report

    def settle(self):
        while run_stages():
            pass
        live.refresh()


@pytest.fixture
def base(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    cache.clear()
    live.__init__()
    choose_model()
    live.refresh()
    return Base()


@pytest.fixture
def client():
    return Client(SERVER_NAME="localhost")


@pytest.fixture
def staff_client(admin_user):
    client = Client(SERVER_NAME="localhost")
    client.force_login(admin_user)
    return client


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium or Chrome, else the one from `playwright install chromium`."""
    names = "chromium", "chromium-browser", "google-chrome"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, names)), None),
            args=["--disable-background-networking", "--disable-component-update"],
        )
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """Fails the test on a script error, or on anything that the security policy blocks."""
    context = browser.new_context()
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
    yield page
    context.close()
    assert not faults
