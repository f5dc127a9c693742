"""The report in a browser, and the handout in pdflatex. Outside CI, each is skipped if its program is missing."""

import os
import shutil
import subprocess

import pytest
from helpers import ROOT
from playwright.sync_api import sync_playwright

import tcheck

AWKWARD = r"""<img src=x onerror="document.title='run'"> </svg> \input{none} $ % & # _ ^ ~ { [bold] é 漢"""


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return found


@pytest.fixture
def awkward(tmp_path):
    (tmp_path / "own.py").write_text(
        "import sympy\nfrom tcheck import Eq, Max\nfrom tcheck.theory import *\n"
        f"TEXT = {AWKWARD!r}\nx = sympy.Symbol(TEXT)\n"
        "@result('lemma', 'a_1', TEXT, claim=Eq(Max(x, 0), x), remark=TEXT)\ndef one():\n    return identity()\n"
        "@result('lemma', 'b', TEXT, claim=Eq(Max(x, x), x))\ndef two():\n    raise ValueError(TEXT)\n",
        encoding="utf-8",
    )
    return tmp_path / "own.py"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = program("chromium", "chromium-browser", "google-chrome")
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser, tmp_path):
    faults = []

    def open_report(*files, width=1400):
        tcheck.report(tmp_path / "report.html", files=files)
        page = browser.new_context(viewport={"width": width, "height": 800}, offline=True).new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.endswith("report.html") or faults.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    assert faults == []


@pytest.mark.parametrize("width", [1400, 380])
def test_a_click_in_the_graph_opens_the_result(visit, width):
    page = visit(width=width)
    assert page.locator("svg .node").count() == page.locator("section[id]").count() == 23
    assert not page.locator("#r52").get_by_text("The linear map for").first.is_visible()
    page.click("#node-r52 a")
    assert page.locator("#r52").get_by_text("The linear map for").first.is_visible()
    assert 0 <= page.locator("#r52").bounding_box()["y"] < 100
    page.locator("#r62").get_by_role("link", name="Theorem 15").click()
    assert page.url.endswith("#r15")
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_what_the_page_holds(visit):
    page = visit()
    text = page.inner_text("body")
    assert all(part in text for part in ("Definition 45", "Definition 46", "What a referee would note", "21 verified"))
    assert "citing Lemma 6 and Theorem 15" in page.inner_text("#r62")
    border = "part => getComputedStyle(part).borderLeftStyle"
    assert (page.locator("#r15").evaluate(border), page.locator("#r14").evaluate(border)) == ("dashed", "solid")
    assert page.locator("#r60 math").first.bounding_box()["width"] > 0


def test_failures_show_their_counterexamples(visit):
    page = visit(ROOT / "examples" / "mistakes.py")
    assert "Counterexample" in page.inner_text("#rpadding") and "Lemma padding (failed)" in page.inner_text("#rtwice")


def test_users_text_stays_text(visit, awkward, cli):
    page = visit(awkward)
    assert page.title() == "Results in own.py" and page.locator("img").count() == 0
    assert AWKWARD in page.inner_text("#rb")
    assert "[bold]" in cli("run-all", awkward).out and "[bold]" in cli("graph", "--file", awkward).out
    assert "<img" not in cli("graph", "--file", awkward, "--format", "mermaid").out


@pytest.mark.parametrize("which", ["chapter", "mistakes", "awkward"])
def test_the_handout_compiles(cli, tmp_path, awkward, which):
    files = {"chapter": [], "mistakes": [ROOT / "examples" / "mistakes.py"], "awkward": [awkward]}[which]
    assert cli("report", *files, "--output", "handout.tex").status == len(files)
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "handout.tex"]
    ran = subprocess.run(command, capture_output=True, errors="replace")
    assert ran.returncode == 0, ran.stdout[-1500:]
    assert (tmp_path / "handout.pdf").stat().st_size > 10_000


def test_control_characters_reach_no_page(tmp_path):
    (tmp_path / "own.py").write_text(
        "from tcheck.theory import *\nimport sympy, tcheck\nTEXT = 'a\\x00\\x1b\\u202e'\nx = sympy.Symbol(TEXT)\n"
        "@result('lemma', 'a', TEXT, claim=tcheck.Eq(x, x), remark=TEXT)\ndef one():\n    raise ValueError(TEXT)\n"
    )
    results = tcheck.report(tmp_path / "r.html", files=[tmp_path / "own.py"])
    graph = tcheck.graph(files=[tmp_path / "own.py"])
    for page in ((tmp_path / "r.html").read_text("utf-8"), results._repr_html_(), graph._repr_html_()):
        assert not {"\x00", "\x1b", "\u202e"} & set(page)
