"""The manual's examples run, and it leaves nothing out."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path

import pytest

import cuelag
from cuelag.cli import build_parser
from cuelag.readers import ImportSettings
from cuelag.services.config import Config
from support import servers, texts
from support.manual import ADDRESS, TOP, examples, page


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, names = (
        tmp_path_factory.mktemp("manual"),
        {"Blue": "Barack Obama", "Red": "John McCain"},
    )
    speeches = [
        replace(d, metadata=d.metadata | {"speaker": names[d.metadata["speaker"]]})
        for d in texts.campaign()
    ]
    (folder / "speeches.jsonl").write_text(texts.as_jsonl(speeches))
    (folder / "references.jsonl").write_text(texts.as_jsonl(texts.references(2)))
    return folder


def run(folder, program, script):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    settings = os.environ | {
        "PATH": path,
        "CUELAG_HOME": str(folder / "home"),
        "no_proxy": "127.0.0.1",
    }
    command = {"sh": ["bash", "-eo", "pipefail", "-c"], "python": [sys.executable, "-c"]}[program]
    done = subprocess.run(
        [*command, script], cwd=folder, env=settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_the_tutorial(folder):
    printed = run(folder, "sh", examples("tutorial.md", "sh"))
    assert re.search(r"John McCain +2008 general +right", printed)
    assert re.search(r"^exact ", printed, re.MULTILINE)
    assert (folder / "site" / "index.html").is_file()


@pytest.mark.slow
def test_the_library_page(folder):
    printed = run(folder, "python", examples("library.md", "python"))
    assert "John McCain general 0." in printed
    assert "Contrast(first=" in printed


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_api_page(folder):
    with servers.web_server({"CUELAG_HOME": str(folder / "home")}) as (address, _):
        shell, python = (examples("api.md", k).replace(ADDRESS, address) for k in ("sh", "python"))
        assert '"ideology":"left"' in run(folder, "sh", shell)
        assert "{'speaker': 'John McCain'} right subtree 0." in run(folder, "python", python)


def commands(parser, words=("cuelag",)):
    groups = [a for a in parser._actions if isinstance(a, argparse._SubParsersAction)]
    if not groups:
        yield " ".join(words), parser
    for name, below in groups[0].choices.items() if groups else ():
        yield from commands(below, (*words, name))


def test_every_command_and_option_is_documented():
    entries = re.split(r"`(?=cuelag )", page("commands.md"))
    for name, parser in commands(build_parser()):
        entry = "".join(e for e in entries if re.match(f"{name}[ `]", e))
        assert entry, name
        options = {
            flag
            for action in parser._actions
            if action.dest not in ("help", "json")
            for flag in action.option_strings[:1]
        }
        assert options <= set(re.findall(r"--[a-z-]+", entry)), name


def test_every_setting_and_public_name_is_documented():
    assert [
        n
        for n in (*Config.model_fields, "threads")
        if f"CUELAG_{n.upper()}" not in page("settings.md")
    ] == []
    assert [f.name for f in fields(ImportSettings) if f"`{f.name}`" not in page("files.md")] == []
    assert [name for name in dir(cuelag) if name not in page("library.md")] == []


def test_links_between_pages_lead_somewhere():
    for file in (TOP / "README.md", *(TOP / "docs").glob("*.md")):
        for target in re.findall(r"\]\((?!http)([^)#]+)", file.read_text(encoding="utf-8")):
            assert (file.parent / target).exists(), f"{file.name} links to {target}"
