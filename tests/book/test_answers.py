"""What a reader types into an exercise: how it runs, and that it is never lost."""

import json

from playwright.sync_api import expect

from bench import Bench
from browser import PHONE, SETTLE, SIDEWAYS, audit
from built import BOOK

PAGE, LABEL = BOOK.pages[0].html, "ex-enough-tosses"
STUB = "def enough_tosses(u, delta):\n    raise NotImplementedError\n"
HEAD = "def enough_tosses(u, delta):\n    "
RIGHT = HEAD + "return np.ceil(np.log(2 / delta) / (2 * u**2))"
# As version 1 saved it. Every later release must open these.
RECORD = {"version": 1, "code": "mine", "stub": STUB, "earlier": ["old"], "passed": ""}
FILE = {"format": "mathofml answers", "version": 1, "answers": {LABEL: RECORD}}


def reload(tab):
    tab.reload()
    tab.evaluate(SETTLE)


def store(tab, **changes):
    entry = [f"mathofml answer {LABEL}", json.dumps(RECORD | changes)]
    tab.evaluate("entry => localStorage.setItem(...entry)", entry)
    reload(tab)


def earlier(bench):
    return bench.block.locator("details pre").all_text_contents()


def upload(bench, content):
    file = {"name": "a.json", "mimeType": "application/json", "buffer": content}
    bench.report.evaluate("report => report.replaceChildren()")
    bench.block.locator("input[type=file]").set_input_files(file)
    expect(bench.report).not_to_be_empty()
    return bench.report.inner_text()


def test_a_session_from_the_stub_to_a_tick(visit):
    with visit(PAGE, PHONE) as tab:
        bench, asked = Bench(tab, LABEL), []
        tab.context.on("request", lambda request: asked.append(request.url))
        reload(tab)
        bench.block.scroll_into_view_if_needed()
        assert not [url for url in asked if "editor" in url or "worker" in url]
        assert "not attempted yet" in bench.press()

        markup = "<img src=x onerror=alert(1)>"
        report = bench.check(f"{HEAD}print({markup!r})\n    raise OSError({markup!r})")
        assert "failed" in report and markup in report and "line 3" in report
        assert markup in bench.printed.inner_text()
        assert bench.block.locator("img").count() == 0
        assert "Line 1" in bench.check("def enough_tosses(u, delta)\n    pass")

        report = bench.check(mine := "from scipy import stats\n" + RIGHT)
        assert "needs SciPy" in report and mine in report
        link = bench.report.get_by_role("link", name="download the notebook")
        assert tab.request.get(link.evaluate("link => link.href")).ok

        bench.write("n = np.array([1, 10**5])\nprint(n**2)\nnp.repeat(7, 2 * n[:1])")
        assert bench.press("Run") == "Done."
        assert bench.printed.inner_text().split()[2:] == [
            "10000000000]",
            "array([7,",
            "7])",
        ]

        expect(tab.locator(".progress-mark")).to_have_count(0)
        bench.write(HEAD)
        tab.keyboard.type(RIGHT.removeprefix(HEAD))  # key by key, past any shortcuts
        tab.keyboard.press("Shift+Enter")
        expect(bench.report).to_contain_text("passed")
        assert bench.code() == RIGHT
        tab.keyboard.press("Escape")
        tab.keyboard.press("Tab")
        expect(bench.button("Check")).to_be_focused()
        expect(tab.locator(f"#{LABEL} .progress-mark")).to_be_visible()
        assert not tab.evaluate(SIDEWAYS) + audit(tab, "light") + audit(tab, "dark")

        tab.goto(tab.url.replace(PAGE, BOOK.pages[1].html))
        expect(tab.locator(".bd-links .progress-mark")).to_have_text("✓ 1/1")


def test_an_endless_loop_fails_and_the_next_attempt_works(visit):
    with visit(PAGE) as tab:
        bench = Bench(tab, LABEL)
        report = bench.check(HEAD + "while True: print('again')")
        assert "failed" in report and "was stopped" in report and "u = 0.1" in report
        assert bench.printed.inner_text().count("again") == 60
        # No check is watching this one, so the worker itself must be ended.
        report = bench.check("import time\nwhile True: time.sleep(1)")
        assert "failed" in report and "stopped after 10 seconds" in report
        assert "passed" in bench.check(RIGHT)
        bench.write("print('begun')\nwhile True: pass")
        bench.button("Run").click()
        expect(bench.printed).to_contain_text("begun")
        assert bench.press("Stop") == "Stopped."


def test_code_survives_a_reload_another_tab_and_reset(visit):
    with visit(PAGE) as tab:
        bench, other = Bench(tab, LABEL), Bench(tab.context.new_page(), LABEL)
        other.tab.goto(tab.url)
        bench.write("# first")
        expect(other.block.locator("textarea")).to_have_value("# first")
        other.write("# second")
        expect(bench.editor).to_have_text("# second")
        other.tab.close()
        reload(tab)
        assert bench.code() == "# second"

        bench.button("Reset").click()
        reload(tab)
        assert (bench.code(), earlier(bench)) == (STUB, ["# second"])
        bench.block.locator("summary").click()
        bench.button("Restore").click()
        assert (bench.code(), earlier(bench)) == ("# second", [])


def test_a_corrected_exercise_is_shown_and_the_old_answer_is_kept(visit):
    with visit(PAGE) as tab:
        bench = Bench(tab, LABEL)
        store(tab, stub="def old_name(): ...", passed="an old revision")
        assert (bench.code(), earlier(bench)) == (STUB, ["mine", "old"])
        expect(bench.block).to_contain_text("has been corrected")
        store(tab, passed="an old revision")  # the wording or the cases have changed
        assert bench.code() == "mine"
        expect(bench.block).to_contain_text("has changed since you solved it")
        expect(tab.locator(".progress-mark")).to_have_count(0)


def test_answers_move_from_disk_to_the_site_and_displace_nothing(visit):
    with visit(PAGE, from_disk=True) as tab:
        bench = Bench(tab, LABEL)
        assert "make serve" in bench.check("# δ <b> from disk")
        with tab.expect_download() as download:
            bench.button("Export answers").click()
        exported = download.value.path().read_bytes()
    with visit(PAGE) as tab:
        bench = Bench(tab, LABEL)
        bench.write("# here")
        assert upload(bench, b"\xef\xbb\xbf" + exported) == "Imported 1 answer."
        assert (bench.code(), earlier(bench)) == ("# δ <b> from disk", ["# here"])
        for content, cause in {
            exported[:-9]: "cut short",
            b'{"cells": []}': "not a file of answers",
            json.dumps(FILE | {"version": 2}).encode(): "later edition",
            exported.replace(b'"code"', b'"text"'): f"{LABEL} is damaged",
            b" " * 5_000_001: "at most 5 MB",
        }.items():
            assert cause in upload(bench, content)
            assert bench.code() == "# δ <b> from disk"
        upload(bench, json.dumps(FILE).encode())
        assert bench.code() == "mine" and len(earlier(bench)) == 3


def test_a_full_store_is_reported_and_the_code_can_still_be_exported(visit):
    with visit(PAGE) as tab:
        tab.evaluate("""() => {
          for (let size = 1 << 23; size; size >>= 1) {
            try { localStorage.setItem(size, "x".repeat(size)); } catch {}
          }
        }""")
        (bench := Bench(tab, LABEL)).write("# precious")
        expect(bench.block).to_contain_text("no room to save")
        with tab.expect_download() as download:
            bench.button("Export answers").click()
        assert b"# precious" in download.value.path().read_bytes()


def test_an_editor_sees_the_earlier_ones_of_its_exercise(visit):
    with visit("book/08-implicit/lab.html") as tab:
        Bench(tab, "ex-8-1a").write("def ridge_path(): return 'my own'")
        (second := Bench(tab, "ex-8-1b")).write("ridge_path()")
        assert second.press("Run") == "Done."
        expect(second.printed).to_contain_text("my own")
