import hashlib
import json
import stat
import sys

import pytest
from websockets.exceptions import ConnectionClosed

from referee.cli.serve import TerminalNotices
from referee.errors import InputError
from referee.web.broadcast import UNPAIRED
from referee.web.guard import COOKIE
from referee.web.pairing import FROM_ALL, FROM_EACH, LIFE_S, SAYING, Codes, Pairing
from referee.web.phones import MOST_OWNERS, MOST_PHONES, Phones
from tests.web.rig import hear, is_refusal, rigged


@pytest.fixture
def rig(tmp_path):
    with rigged(tmp_path, refereeing=False) as rig:
        yield rig


class Clock:
    now_s = 0.0

    def __call__(self):
        return self.now_s


def is_paired(client):
    return client.get("/api/board").status_code == 200


def is_owner(client):
    return client.get("/api/invite").status_code == 200


def status_of(attempt, *arguments):
    try:
        attempt(*arguments)
    except InputError as error:
        return error.status
    return 200


def test_a_phone_pairs_by_the_code_that_the_referee_says(rig):
    phone = rig.stranger()
    assert phone.post("/api/say-code").json() == {"is_spoken": True, "link_file": "pairing/link.txt"}
    [code] = rig.voice.spell_code.call_args.args
    rig.noticeboard.code.assert_called_once_with(code)
    paired = phone.post("/api/pair", json={"code": f"{code[:3]} {code[3:]}"})
    assert {"httponly", "samesite=strict"} <= set(paired.headers["Set-Cookie"].lower().split("; "))
    assert is_owner(phone)


def test_an_owner_with_only_a_shell_pairs_by_the_link_in_the_home_folder(rig, tmp_path):
    site, key = (tmp_path / "pairing/link.txt").read_text().strip().split("/#key=")
    phone = rig.stranger()
    assert site == rig.site
    for wrong in ({"key": key[:-1]}, {"key": "clé"}, {"code": "000000"}):
        assert is_refusal(phone.post("/api/pair", json=wrong), 403)
    assert is_refusal(phone.post("/api/pair", json={"key": "", "code": ""}), 400)
    assert not is_paired(phone)
    phone.post("/api/pair", json={"key": key})
    assert is_paired(phone)


def test_a_paired_phone_invites_another_at_the_address_that_it_used(rig):
    first, second = rig.phone(), rig.stranger()
    cookie = {"Cookie": f"{COOKIE}={first.cookies[COOKIE]}"}
    invite = first.get("/api/invite", headers={"Host": "192.168.1.9:8300", **cookie}).json()
    assert invite["url"] == f"http://192.168.1.9:8300/#key={rig.served.pairing.guests_invitation().key}"
    assert first.get("/api/invite").json()["tv"] == f"{rig.site}/tv"
    assert "<svg" in first.get("/api/invite.svg").text
    second.post("/api/pair", json={"code": invite["code"]})
    assert is_paired(second)
    assert second.cookies[COOKIE] != first.cookies[COOKIE]


def test_once_there_is_an_owner_nobody_else_lets_anyone_in(rig):
    owner, by_link, by_button = rig.phone(), rig.stranger(), rig.stranger()
    key = owner.get("/api/invite").json()["url"].partition("#key=")[2]
    by_link.post("/api/pair", json={"key": key})
    for asker in (rig.stranger(), by_link):
        refused = asker.post("/api/say-code")
        assert (is_refusal(refused, 403), "pairing/link.txt" in refused.text) == (True, True)
    assert rig.voice.spell_code.call_args is rig.noticeboard.code.call_args is None
    by_button.post("/api/pair", json={"code": rig.session.pairing_code()})
    for guest in (by_link, by_button):
        assert is_paired(guest)
        for route in ("GET invite", "GET invite.svg", "POST unpair-all", "DELETE uploads/1"):
            method, path = route.split()
            assert is_refusal(guest.request(method, f"/api/{path}"), 403)

    rig.served.pairing.codes.withdraw()
    assert is_refusal(rig.stranger().post("/api/pair", json={"key": key}), 403)
    by_link.post("/api/pair", json={"key": rig.served.invitation().key})  # The owner's phone is lost.
    assert is_owner(by_link)


def test_the_first_phone_in_a_released_list_is_the_owners_and_stays_so(tmp_path):
    hashes = [hashlib.sha256(secret).hexdigest() for secret in (b"first", b"second")]
    listed = {"kind": "subbuteo-referee phones", "format": 1, "sha256": hashes}
    (path := tmp_path / "phones.json").write_text(json.dumps(listed))
    phones = Phones(path, pytest.fail)
    browsers = [phones.add(as_owner=True) for _ in range(MOST_OWNERS)]
    phones = Phones(path, pytest.fail)
    assert [phones.is_owners(each) for each in ("first", "second", browsers[-1])] == [True, False, True]
    assert (phones.knows("second"), phones.knows(browsers[0])) == (True, False)


def test_a_guesser_is_stopped_but_the_link_and_the_button_still_work(rig):
    code, guesser = rig.served.invitation().code, rig.stranger()
    for number in range(FROM_EACH.times):
        disguise = {"X-Forwarded-For": f"192.168.1.{number}"}
        assert is_refusal(guesser.post("/api/pair", json={"code": "wrong"}, headers=disguise), 403)
    stopped = guesser.post("/api/pair", json={"code": code})
    assert is_refusal(stopped, 429)
    assert 0 < int(stopped.headers["Retry-After"]) <= FROM_EACH.within_s
    assert is_paired(rig.phone())
    assert guesser.post("/api/pair", json={"code": rig.session.pairing_code()}).status_code == 200


def test_one_address_cannot_shut_the_others_out():
    codes = Codes(clock := Clock())
    for clock.now_s in range(0, 2 * 3600, 10):
        code, _ = codes.current()
        assert status_of(codes.check, "wrong", "guesser") in (403, 429)
        assert status_of(codes.check, code, "owner") == 200


def test_many_addresses_have_few_guesses_between_them_and_the_wait_ends():
    codes = Codes(clock := Clock())
    codes.current()
    statuses = [status_of(codes.check, "wrong", f"address {number}") for number in range(200)]
    assert statuses.count(403) == FROM_ALL.times
    clock.now_s += FROM_ALL.within_s
    assert status_of(codes.check, codes.current()[0], "address 0") == 200


def test_there_is_no_code_until_one_is_asked_for_and_it_expires(monkeypatch):
    numbers = iter([42, 43])
    monkeypatch.setattr("secrets.randbelow", lambda below: next(numbers))
    codes = Codes(clock := Clock())
    assert status_of(codes.check, "", "owner") == 403
    assert codes.current() == codes.current() == ("000042", LIFE_S)
    clock.now_s += LIFE_S
    assert status_of(codes.check, "000042", "owner") == 403
    assert codes.current() == ("000043", LIFE_S)


def test_a_stranger_cannot_keep_the_referee_talking():
    codes = Codes(clock := Clock())
    assert [status_of(codes.asked_for_by, who) for who in ("one", "other")] == [200, 429]
    statuses = []
    for _ in range(20):
        clock.now_s += SAYING.within_s
        statuses.append(status_of(codes.asked_for_by, "other"))
    assert statuses.count(200) == FROM_EACH.times


def test_phones_stay_paired_across_a_restart_and_only_hashes_are_kept(tmp_path):
    with rigged(tmp_path, refereeing=False) as rig:
        secret, key = rig.phone().cookies[COOKIE], rig.served.invitation().key
    [file] = (tmp_path / "pairing").iterdir()
    assert secret not in file.read_text()
    assert json.loads(file.read_text())["format"] == 1
    assert [stat.S_IMODE(path.stat().st_mode) for path in (file.parent, file)] == [0o700, 0o600]
    with rigged(tmp_path, refereeing=False) as rig:
        phone = rig.stranger()
        assert is_refusal(phone.post("/api/pair", json={"key": key}), 403)
        phone.cookies[COOKIE] = secret
        assert is_paired(phone)


def test_unpairing_ends_every_phone_socket_link_and_code(rig, tmp_path, monkeypatch):
    monkeypatch.setattr("referee.web.broadcast.HEARTBEAT_S", 0.01)
    owner, guest, before = rig.phone(), rig.phone(), rig.served.invitation()
    old_secret, old_link = owner.cookies[COOKIE], rig.served.pairing.guests_invitation().key
    with rig.socket("/api/board", guest) as socket:
        hear(socket)
        owner.post("/api/unpair-all").raise_for_status()
        with pytest.raises(ConnectionClosed) as closed:
            hear(socket, lambda board: False)
    assert closed.value.rcvd.code == UNPAIRED
    assert not rig.served.pairing.phones.knows(old_secret)
    assert is_owner(owner)
    assert is_refusal(rig.stranger().post("/api/say-code"), 403)
    for old in ({"key": before.key}, {"key": old_link}, {"code": before.code}):
        assert is_refusal(guest.post("/api/pair", json=old), 403)
    assert not Phones(tmp_path / "pairing/phones.json", pytest.fail).knows(guest.cookies[COOKIE])
    rig.noticeboard.unpaired.assert_called_once()


@pytest.mark.parametrize("content", ["", "[]", '{"format": "1"}', '{"format": 1, "sha256": ["z"]}'])
def test_a_damaged_list_of_phones_is_warned_of_and_begun_again(tmp_path, content):
    (path := tmp_path / "phones.json").write_text(content)
    warnings = []
    secret = Phones(path, warnings.append).add()
    assert len(warnings) == 1
    assert Phones(path, pytest.fail).knows(secret)


def test_a_newer_list_of_phones_is_not_overwritten(tmp_path):
    (path := tmp_path / "phones.json").write_text('{"kind": "subbuteo-referee phones", "format": 2}')
    with pytest.raises(InputError, match="newer referee"):
        Phones(path, pytest.fail)


def test_phones_pair_though_the_list_cannot_be_written_and_the_oldest_guest_makes_room(tmp_path):
    (tmp_path / "pairing").write_text("a file, where the folder should be")
    warnings = []
    phones = Phones(tmp_path / "pairing/phones.json", warnings.append)
    owner, oldest, *others = (phones.add() for _ in range(MOST_PHONES + 1))
    assert "pair again after a restart" in warnings[0]
    assert all(map(phones.knows, others))
    assert not phones.knows(oldest)
    assert [each for each in (owner, *others) if phones.is_owners(each)] == [owner]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_secrets_are_printed_on_a_terminal_and_never_in_a_log(tmp_path, capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    notices = TerminalNotices()
    pairing = Pairing(tmp_path, lambda: "http://pitch.local:8300", pytest.fail, notices)
    notices.invite(pairing)
    pairing.code_for_the_table()
    printed, invitation = capsys.readouterr().out, pairing.invitation()
    assert "http://pitch.local:8300/tv" in printed
    assert [each in printed for each in (invitation.key, invitation.code, "█")] == [is_terminal] * 3
    assert (str(pairing.link_file) in printed) is not is_terminal
