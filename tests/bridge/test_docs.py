"""Runs every ``python`` and ``console`` block of the manual, a page at a time."""

import re
import shlex
from pathlib import Path

import pytest
from matplotlib import pyplot

import axelrod_ewa as ewa
from axelrod_ewa.cli.main import COMMANDS, main
from axelrod_ewa.results.loading import RESULT_TYPES

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def short_name(page):
    return page.relative_to(ROOT).as_posix().removeprefix("docs/")


def examples(page):
    return re.findall(r"^```(python|console)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=short_name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for number, (language, block) in enumerate(examples(page)):
        if language == "python":
            # As in a notebook, each block has a source that the translator can find.
            (cell := tmp_path / f"block_{number}.py").write_text(block, "utf-8")
            exec(compile(block, cell, "exec"), namespace)
            continue
        for line in re.findall(r"^\$ (.*)", block.replace("\\\n", " "), re.M):
            program, *arguments = shlex.split(line, comments=True)
            assert (program, main(arguments)) == ("axelrod-ewa", 0), line
    pyplot.close("all")


@pytest.mark.parametrize("page", PAGES, ids=short_name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("page", "names"), [("api", ewa.__all__), ("commands", COMMANDS), ("formats", RESULT_TYPES)]
)
def test_the_reference_lists_every_name_command_and_format(page, names):
    text = (ROOT / "docs" / "reference" / f"{page}.md").read_text("utf-8")
    assert [name for name in names if f"`{name}`" not in text] == []
