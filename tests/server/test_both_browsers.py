"""What rests on the browser's own ways: its database, its downloads, its clipboard and its pointer.

Playwright cannot drive the system's Firefox, so both browsers are driven through the few verbs of `Tab`.
"""

import shutil
import socket
import time

import pytest
from marionette_driver import By
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from unrender.server.downloads import FORMATS

SECONDS = 30
SHOWN = """(selector) => {
    const found = document.querySelector(selector);
    return found?.checkVisibility() ? (found.matches("textarea") ? found.value : found.textContent) : null;
}"""
RECORDS = """async () => {
    const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await settled(indexedDB.open("unrender"));
    const names = [...database.objectStoreNames];
    return Promise.all(names.map((name) => settled(database.transaction(name).objectStore(name).count())));
}"""


class Tab:
    def wait_for(self, selector, text=""):
        self.until(lambda: (shown := self.run(SHOWN, selector)) is not None and text in shown)

    def until(self, holds):
        deadline = time.monotonic() + SECONDS
        while not holds():
            assert time.monotonic() < deadline, self.run("() => document.body.innerText")
            time.sleep(0.05)

    def correct(self, part, text):
        self.wait_for(part)
        self.press(part, "Enter")
        self.wait_for("#source")
        self.press("#source", "Control+a")
        self.type("#source", text)


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page = page
        self.open, self.reload, self.run = page.goto, page.reload, page.evaluate
        self.click, self.press, self.type = page.click, page.press, page.type

    def choose(self, path):
        self.page.set_input_files("#files", path)

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end)
        self.page.mouse.up()

    def confirm(self, button):
        self.page.once("dialog", lambda dialog: dialog.accept())
        self.click(button)

    def download(self, button, name):
        with self.page.expect_download() as pending:
            self.click(button)
        assert pending.value.suggested_filename == name
        return pending.value.path()


class FirefoxTab(Tab):
    def __init__(self, driver, folder):
        self.driver, self.folder = driver, folder
        self.open, self.reload = driver.navigate, driver.refresh

    def run(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", [argument], sandbox=None)

    def click(self, selector):
        self.wait_for(selector)
        self.driver.find_element(By.CSS_SELECTOR, selector).click()

    def type(self, selector, text):
        self.driver.find_element(By.CSS_SELECTOR, selector).send_keys(text)

    def press(self, selector, keys):
        self.type(selector, keys.replace("Control+", Keys.CONTROL).replace("Enter", Keys.ENTER))

    def choose(self, path):
        self.type("#files", str(path))

    def drag(self, start, end):
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*start).pointer_down().pointer_move(*end).pointer_up().perform()

    def confirm(self, button):
        self.click(button)
        self.driver.switch_to_alert().accept()

    def download(self, button, name):
        self.click(button)
        path = self.folder / name
        self.until(lambda: path.exists() and path.stat().st_size and not list(self.folder.glob("*.part")))
        return path


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,
    }
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = Marionette(bin=program, port=port, headless=True, prefs=settings, gecko_log=str(folder / "log"))
    try:
        driver.start_session({"strictFileInteractability": False})
        yield FirefoxTab(driver, folder)
    finally:
        driver.cleanup()


@pytest.fixture(params=["chromium", "firefox"])
def tab(request, client):
    if request.param == "firefox":
        tab = request.getfixturevalue("firefox")
    else:
        tab = ChromiumTab(request.getfixturevalue("page"))
    tab.open(str(client.base_url))
    return tab


def test_edits_outlast_a_reload_a_cancel_and_a_restart_and_are_in_every_download(
    tab, client, serve, gate, fake_pages, tiff_of, tmp_path, text_in
):
    (path := tmp_path / "my.book.tif").write_bytes(tiff_of(4))
    tab.choose(path)
    tab.correct("#page-1 .paragraph", "Let $x>0$ gain $y$")
    tab.correct("#page-1 td", "tally")
    tab.correct("#page-1 button.display", r"\sqrt{q}")
    path.unlink()
    tab.reload()
    tab.wait_for("#confidence", "Reading page 2 of 4…")
    gate.last = 2
    tab.correct("#page-2 .heading", "Rain")
    tab.click("#cancel")
    tab.wait_for("#confidence", "2 of 4 pages")
    gate.last = 3
    tab.click("#again")
    tab.correct("#page-3 .heading", "Snow")
    client.stop()
    tab.wait_for("#error", "The server broke off.")
    gate.last, fake_pages.read = 4, []
    serve(port=client.base_url.port)
    tab.reload()
    tab.wait_for("#confidence", "4 pages, 16 formulas")
    assert fake_pages.read == [4]

    root = {"docx": "<m:rad>", "html": "<msqrt>", "jsonl": r"\\sqrt{q}"}
    formats = tab.run("() => [...document.querySelectorAll('.download')].map((button) => button.dataset.format)")
    assert sorted(formats) == sorted(FORMATS)
    for format in formats:
        name = f"my.book.{'zip' if format == 'tex' else format}"
        text = text_in(tab.download(f".download[data-format='{format}']", name))
        edits = ["tally"] + ["gain", "Rain", "Snow", root.get(format, r"\sqrt{q}")] * (format not in ("xlsx", "csv"))
        assert [edit for edit in edits if edit not in text] == [], format


def test_a_box_is_dragged_read_and_copied_and_at_last_forgotten(tab, repository):
    tab.choose(repository / "tests/faults/page/transp.png")
    tab.click("#crop")
    tab.until(lambda: tab.run("() => document.activeElement.id === 'sheet'"))
    x, y = tab.run("() => ['x', 'y'].map((side) => Math.round(document.activeElement.getBoundingClientRect()[side]))")
    tab.drag((x + 100, y + 110), (x + 305, y + 165))
    tab.wait_for("#latex", "a^{2}+b^{2}=c^{2}")
    tab.click("#copies [data-format='inline']")
    tab.wait_for("#status", "Copied")
    tab.press("#latex", "Control+v")
    tab.wait_for("#latex", "$a^{2}+b^{2}=c^{2}$")
    tab.confirm("#forget")
    tab.wait_for("#status", "Forgotten.")
    assert tab.run(SHOWN, "#cropper") is None
    assert tab.run(RECORDS) == [0, 0, 0]
