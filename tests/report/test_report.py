"""`report --check`, which CI runs, compares the whole committed report with a fresh one."""

import shlex
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from bordatheory import InputError, verify
from bordatheory.checking import sources
from bordatheory.output.folders import Authorship, ResultFolder
from bordatheory.report import contents, writing
from bordatheory.report.errata import errata
from bordatheory.report.exhibit import Section
from bordatheory.report.findings import what_holds
from bordatheory.report.released import recognise
from bordatheory.report.staleness import says_the_same

REPORT = Path(__file__).parents[2] / "reports"
RELEASED = Path(__file__).parents[1] / "stored" / "report-1"
EXHIBITS = {item.name: item for section in contents.sections() for item in section.exhibits}
QUICK = ["bounds", "bounds-approximate", "hard-instance", "formulas", "fig-1", "fig-4", "error-rates", "plan"]


@pytest.fixture
def small_report(monkeypatch):
    ledger, exhibits = (
        verify("lemma-1", "eq-15", "eq-29", "eq-30"),
        (EXHIBITS["hard-instance"], EXHIBITS["fig-3"]),
    )
    monkeypatch.setattr(writing, "verify", lambda **_: ledger)
    monkeypatch.setattr(writing, "sections", lambda *_: [Section("some", "Some", exhibits)])
    monkeypatch.setattr(writing, "findings", lambda *_: {"What holds": "Little.", "False as printed": "Two."})


def contents_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


@pytest.mark.slow
@pytest.mark.usefixtures("small_report")
def test_two_runs_give_the_same_bytes_and_a_change_is_noticed(cli, tmp_path):
    first, second = tmp_path / "new" / "first", tmp_path / "second"
    assert [cli("report --jobs 1 --out", folder).status for folder in (first, second)] == [0, 0]
    assert contents_of(first) == contents_of(second)
    (first / "tables" / "mine.tex").write_bytes(b"caf\xe9")
    assert cli("report --jobs 1 --check --out", first).status == 0
    table = first / "tables" / "hard-instance.csv"
    table.write_text(table.read_text().replace("1/30", "1/31"))
    run = cli("report --jobs 1 --check --out", first)
    assert (run.status, "hard-instance.csv" in run.out) == (1, True)
    assert cli("report --out", first).refused("hard-instance.csv (changed")


@pytest.mark.slow
@pytest.mark.usefixtures("small_report")
def test_a_failed_run_leaves_the_last_report(tmp_path, monkeypatch):
    shutil.copytree(REPORT, tmp_path / "old")

    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(writing, "render_pages", interrupted)
    with pytest.raises(KeyboardInterrupt):
        writing.write_report(tmp_path / "old")
    assert contents_of(tmp_path / "old") == contents_of(REPORT)


def test_a_readme_of_the_users_is_not_replaced(cli, tmp_path):
    (tmp_path / "README.md").write_text("My notes")
    assert cli("report --out", tmp_path).refused("would be lost")
    assert cli("report --out", tmp_path / "README.md").refused("not a folder")


def test_every_file_of_the_users_is_named_before_any_work(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(writing, "_compute", None)
    names = ["figures/fig-1.pdf", "tables/bounds.tex", "claims.json"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("mine")
    before, run = contents_of(tmp_path), cli("report --out", tmp_path)
    assert all(map(run.refused, names))
    assert contents_of(tmp_path) == before


def test_the_committed_report_can_be_renewed(tmp_path):
    folder = shutil.copytree(REPORT, tmp_path / "clone")
    ResultFolder(folder, writing.report_files(contents.sections()), recognise).check()
    (folder / "tables" / "bounds.tex").write_text("mine")
    with pytest.raises(InputError, match="1 file would be lost"):
        writing.write_report(folder)


@pytest.mark.slow
@pytest.mark.usefixtures("small_report")
def test_a_released_report_is_renewed_beside_the_users_files(tmp_path):
    folder = shutil.copytree(RELEASED, tmp_path / "old")
    (folder / "tables" / "mine.tex").write_text("mine")
    before = contents_of(folder)
    assert not writing.write_report(folder).notes
    changed = {path.name for path, content in before.items() if (folder / path).read_bytes() != content}
    assert "errata.md" in changed
    assert not changed & {"mine.tex", "error-rates.csv"}


def as_with_another_seed(text):
    return text.replace(b"0.5", b"0.4").replace(b"report`", b"report --full --seed 7`")


@pytest.mark.parametrize("is_default", [True, False])
def test_the_files_of_a_released_report_are_told_from_edited_ones(tmp_path, is_default):
    folder = shutil.copytree(RELEASED, tmp_path / "old")
    for name in () if is_default else ("errata.md", "tables/error-rates.csv", "tables/error-rates.tex"):
        (folder / name).write_bytes(as_with_another_seed((folder / name).read_bytes()))
        assert recognise(folder, name) is Authorship.LIKELY_OURS
    for path, content in contents_of(folder).items():
        assert recognise(folder, path.as_posix()) is not Authorship.NOT_OURS
        (folder / path).write_bytes(b"% mine\n" + content if path.suffix == ".csv" else content + b"% mine\n")
        assert recognise(folder, path.as_posix()) is Authorship.NOT_OURS
        (folder / path).write_bytes(content)
    table = folder / "tables" / "hard-instance.tex"
    table.write_bytes(table.read_bytes().replace(b"1/30", b"1/31"))
    assert recognise(folder, "tables/hard-instance.tex") is Authorship.NOT_OURS
    (folder / "errata.md").unlink()  # Without a page, it is a figure that someone has copied.
    assert recognise(folder, "figures/fig-3.pdf") is Authorship.NOT_OURS


def test_the_errata_count_each_slip_once_and_put_the_weightiest_first():
    ledger = verify("eq-15", "eq-9", "eq-90-bound", "eq-82", "eq-81", "delta-k-h", "eq-13")
    assert [(erratum.severity, erratum.title) for erratum in errata(ledger)] == [
        ("gap", "delta-k-h"),
        ("slip", "eq-90-bound"),
        ("typo", "eq-15 and eq-9"),
        ("typo", "eq-81 and eq-82"),
    ]


def test_the_opening_does_not_say_proved_without_a_fresh_record(monkeypatch, tmp_path):
    monkeypatch.setattr(sources, "COQ", tmp_path)
    assert what_holds(verify("lemma-1", "eq-30")).startswith(
        "These main results are not proved in Coq: Lemma 1 (holds)"
    )


def test_only_what_a_search_finds_may_differ_and_only_slightly():
    assert says_the_same("a 1.23456e-7 and 3", "a 1.23457e-7 and 3")
    assert says_the_same("|  1.5 |\n|-----:|", "| 1.5001 |\n|-------:|")
    assert not says_the_same("1.23", "1.24")
    assert not says_the_same("excess: -0.5", "excess: 0.5")
    assert says_the_same("10249, or 9,863 rankings", "10250, or 9,864 rankings")
    assert not says_the_same("10249", "10250", has_sizes=False)
    assert not any(
        says_the_same(*pair) for pair in (("10249", "10380"), ("999", "998"), ("1/10249", "1/10250"))
    )
    assert says_the_same(f"1/{10**20}", f"2/{2 * 10**20 + 1}")
    assert not says_the_same(f"1/{10**20}", f"2/{10**20}")
    row = '3,"{{""gap"": {{""version"": 2, ""nu"": ""{}""}}}}",{}'.format
    assert says_the_same(row(0.1, 7), row(0.2, 7))
    assert not says_the_same(row(0.1, 7), row(0.1, 8))
    assert not says_the_same("holds", "proved")


@pytest.mark.slow
@pytest.mark.parametrize("name", QUICK)
def test_the_command_shown_gives_the_table(cli, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = cli("", *shlex.split(EXHIBITS[name].command)[1:], "--format", "csv")
    assert says_the_same(run.out, (REPORT / "tables" / f"{name}.csv").read_text(encoding="utf-8"))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
@pytest.mark.parametrize("width", [1280, 375])
def test_the_page_works_offline_in_a_browser(width, tmp_path):
    alone = Path(shutil.copy(REPORT / "index.html", tmp_path))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, problems = browser.new_page(viewport={"width": width, "height": 800}, offline=True), []
        page.on("pageerror", problems.append)
        page.on("requestfailed", problems.append)
        page.goto(alone.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.locator("mfrac").first.bounding_box()["height"] > 10
        assert page.locator(".results .verdict").all_inner_texts() == ["proved in Coq"] * 9
        page.check("input[value=refuted]")
        assert set(page.locator(".claim:visible summary .verdict").all_inner_texts()) == {"refuted"}
        assert "Witness" in page.locator("#claim-eq-15").inner_text()
        page.click("#claim-eq-15 a")
        page.locator("#claim-eq-12 dl").wait_for()
        page.click(".results a")
        assert "Definition theorem_1" in page.locator("#claim-theorem-1 pre").inner_text()
        links = page.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))")
        assert all(
            page.locator(link).count() if link[0] == "#" else (REPORT / link).is_file() for link in set(links)
        )
        assert problems == []
