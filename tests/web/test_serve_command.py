"""`referee serve` and `referee matches open`."""

import re
import signal
import subprocess
import sys
import webbrowser
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest

from referee.cli import serve as serving
from referee.web.guard import COOKIE
from tests.web.rig import PATIENCE_S, is_refusal, until
from tests.web.stocking import NAME, at_the_table, begin_with_a_goal, correct, listed, score_of, stock


@pytest.mark.usefixtures("in_the_dark")
def test_it_serves_beside_a_live_referee_and_leaves_it_alone(tmp_path):
    stock(tmp_path / "matches" / NAME)
    command = [sys.executable, "-u", "-c", "from referee.cli import main; main()", "serve"]
    command += ["--home", tmp_path, "--host", "127.0.0.1", "--port", "0"]
    with at_the_table(tmp_path) as rig, rig.library.home.occupied():
        phone = rig.phone()
        name, _ = begin_with_a_goal(rig, phone)
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as serve:
            try:
                site = re.search(r"http://127\.0\.0\.1:\d+", serve.stdout.readline())[0]
                same_phone = rig.stranger()
                same_phone.base_url, same_phone.cookies[COOKIE] = site, phone.cookies[COOKIE]
                assert listed(same_phone)[name]["in_play"]
                assert score_of(same_phone, NAME) == [2, 0]
                assert score_of(same_phone, name) == [1, 0]
                assert is_refusal(correct(same_phone, name, "score", team="home", points=3), 409)
                assert is_refusal(same_phone.delete(f"/api/matches/{name}"), 409)
            finally:
                serve.send_signal(signal.SIGTERM)
                said, _ = serve.communicate(timeout=PATIENCE_S)
        assert (serve.returncode, "key=" in said, "Traceback" in said) == (0, False, False)
        assert [link.name for link in tmp_path.glob("pairing/link*")] == ["link.txt"]


@pytest.mark.parametrize("place", [f"home/matches/{NAME}", "Cup final #2"])
def test_opening_a_match_sends_a_browser_to_it_with_the_key(referee, tmp_path, monkeypatch, place):
    links, pages = [], []

    def browse():
        link = urlsplit(until(lambda: links)[0])
        with httpx.Client(base_url=f"http://{link.netloc}", timeout=PATIENCE_S, trust_env=False) as browser:
            browser.post("/api/pair", json={"key": parse_qs(link.fragment)["key"][0]})
            pages.append((link.hostname, "Goal to Bath" in browser.get(parse_qs(link.query)["to"][0]).text))

    monkeypatch.setattr(webbrowser, "open", links.append)
    monkeypatch.setattr(serving, "_wait_for_ctrl_c", browse)
    assert referee("matches", "open", stock(tmp_path / place), "--home", tmp_path / "home").status == 0
    assert pages == [("127.0.0.1", True)]


def test_the_link_in_the_file_leads_to_the_opened_match_too(referee, tmp_path, monkeypatch):
    links = []

    def read_the_file():
        [file] = tmp_path.glob("pairing/link-*.txt")
        assert file.read_text().split() == until(lambda: links)

    monkeypatch.setattr(webbrowser, "open", links.append)
    monkeypatch.setattr(serving, "_wait_for_ctrl_c", read_the_file)
    assert referee("matches", "open", stock(tmp_path / "matches" / NAME), "--home", tmp_path).status == 0
    assert NAME in links[0]
