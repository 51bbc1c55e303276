"""The installer and the hotspot's script, run under a temporary root with stand-in system commands."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The scripts use GNU's tools.")

HARDWARE = Path(__file__).parents[2] / "hardware"
STAND_IN = Path(__file__).with_name("pi_system.sh")
STOOD_IN = (
    "id getent usermod hostname dpkg dpkg-query apt-get raspi-config systemctl nmcli iw runuser sleep sync"
)
# Nothing else is on the scripts' path, so they cannot reach this machine's own system by accident.
REAL = "cat chmod cp cut dirname find grep head install ln mkdir mv readlink rm sed sha256sum sort tr xargs"
RELEASES = {"bookworm": ("Python 3.11.2", "1.24.2"), "trixie": ("Python 3.13.5", "2.2.4")}
PROFILE = "etc/NetworkManager/system-connections/referee-hotspot.nmconnection"
UNIT = "etc/systemd/system/referee.service"


class Pi:
    def __init__(self, folder, release="bookworm"):
        self.root, self.state, self.bin, self.clone = (
            folder / name for name in ("root", "state", "bin", "a clone")
        )
        for path in (self.root / "etc", self.root / "usr/bin", self.state, self.bin):
            path.mkdir(parents=True)
        shutil.copytree(HARDWARE, self.clone / "hardware")
        for name in ("pyproject.toml", "referee/__init__.py", "sample_footage/README.md"):
            (self.clone / name).parent.mkdir(exist_ok=True)
            (self.clone / name).write_text("first")
        for path in (self.root / "usr/bin/python3", *(self.bin / name for name in STOOD_IN.split())):
            path.symlink_to(STAND_IN)
        for name in REAL.split():
            (self.bin / name).symlink_to(shutil.which(name))
        (self.root / "etc/os-release").write_text(f"ID=debian\nVERSION_CODENAME={release}\n")
        python, numpy = RELEASES.get(release, ("", ""))
        self.set(python=python, numpy=numpy, architecture="arm64", caller="0", spi="1", radio="enabled")
        self.set(users="ann\nbob", groups="video\naudio\ngpio\nspi\ninput", members="ann video")
        self.set(active="NetworkManager", packages="avahi-daemon", enabled="", failing="")

    def set(self, **state):
        for name, text in state.items():
            (self.state / name).write_text(f"{text}\n" if text else "")

    def get(self, name):
        return (self.state / name).read_text().splitlines()

    def run(self, *flags, script="install.sh", sudo_user="ann", status=0):
        """Gives what was printed. What it changed is then in `changes`."""
        self.set(changes="")
        names = {"PATH": self.bin, "STATE": self.state, "REFEREE_ROOT": self.root, "SUDO_USER": sudo_user}
        ran = subprocess.run(
            [self.clone / "hardware" / script, *flags], env=names, capture_output=True, text=True
        )
        self.changes = self.get("changes")
        assert ran.returncode == status, ran.stderr
        assert "command not found" not in ran.stderr
        assert not [change for change in self.changes if "was not expected" in change]
        return ran.stdout + ran.stderr

    def files(self):
        found = {path: path.lstat() for path in self.root.rglob("*")}
        return {path: (stat.st_ino, stat.st_mode, stat.st_ctime_ns) for path, stat in found.items()}

    def versions(self):
        return [path.name for path in (self.root / "opt/subbuteo-referee").glob("venv-*")]

    def password(self):
        return re.search(r"^psk=(.*)$", (self.root / PROFILE).read_text(), re.MULTILINE)[1]

    def pull(self):
        (self.clone / "referee/__init__.py").write_text("second")


@pytest.fixture
def pi(tmp_path):
    return Pi(tmp_path)


@pytest.mark.parametrize("release", RELEASES)
def test_it_installs_and_a_second_run_changes_nothing(tmp_path, release):
    pi = Pi(tmp_path, release)
    assert "http://table.local:8300" in pi.run("--hotspot")
    packages = f"numpy=={RELEASES[release][1]} {pi.clone}[listen]"
    assert f"python -I -m pip install --prefer-binary {packages}" in pi.changes
    assert [each.split()[2] for each in pi.changes if each.endswith("-m referee.vision")] == ["ann"]
    assert {"python3-picamera2", "python3-lgpio", "libportaudio2", "dnsmasq-base"} <= set(pi.get("packages"))
    assert {"fonts-dejavu-core", "fonts-wqy-microhei"} <= set(pi.get("packages"))
    assert sorted(pi.get("members")) == [f"ann {name}" for name in ("audio", "gpio", "input", "spi", "video")]
    assert pi.get("spi") == ["0"]
    assert "referee" in set(pi.get("enabled")) & set(pi.get("active"))
    assert "\nUser=ann\n" in (pi.root / UNIT).read_text()
    assert os.access(pi.root / "usr/local/bin/referee", os.X_OK)

    before = pi.files()
    pi.run("--hotspot")
    assert (pi.changes, pi.files()) == ([], before)


def test_an_upgrade_replaces_the_program_and_keeps_flags_user_and_password(pi):
    pi.run("--hotspot")
    flags, old, password = pi.root / "etc/default/referee", pi.versions(), pi.password()
    flags.write_text('REFEREE_FLAGS="--strip 30 --port 80"\n')
    pi.pull()
    assert "http://table.local:80\n" in pi.run(sudo_user="bob")
    assert len(pi.versions()) == 1
    assert pi.versions() != old
    assert pi.changes[-1] == "systemctl restart referee"
    assert "--strip 30" in flags.read_text()
    assert "\nUser=ann\n" in (pi.root / UNIT).read_text()
    assert pi.password() == password


def test_a_new_numpy_from_apt_is_followed(pi):
    pi.run()
    pi.set(numpy="1.24.4")
    pi.run()
    assert any("numpy==1.24.4" in change for change in pi.changes)


@pytest.mark.parametrize("step", ["pip", "import", "compile"])
def test_an_upgrade_that_fails_leaves_the_old_version_running(pi, step):
    pi.run()
    old = pi.versions()
    pi.pull()
    pi.set(failing=step)
    assert "could not be built" in pi.run(status=2)
    assert pi.versions() == old
    assert (pi.root / "usr/local/bin/referee").exists()
    assert not [change for change in pi.changes if change.startswith("systemctl")]


@pytest.mark.parametrize(
    ("release", "state", "flags", "words"),
    [
        ("bullseye", {}, (), "Bookworm or Trixie"),
        ("bookworm", {"architecture": "armhf"}, (), "64-bit"),
        ("bookworm", {"caller": "1000"}, (), "with sudo"),
        ("bookworm", {"active": ""}, ("--hotspot",), "NetworkManager"),
        ("bookworm", {}, ("--user", "root"), "does not run as root"),
        ("bookworm", {}, ("--user", "carol"), "no user called carol"),
        ("bookworm", {}, ("--user",), "needs a name"),
        ("bookworm", {}, ("--hotpsot",), "no flag --hotpsot"),
    ],
)
def test_a_refusal_comes_before_any_change(tmp_path, release, state, flags, words):
    pi = Pi(tmp_path, release)
    pi.set(**state)
    before = pi.files()
    assert words in pi.run(*flags, status=2)
    assert (pi.changes, pi.files()) == ([], before)


def test_the_hotspot_has_a_private_password_of_its_own_and_leaves_the_network_alone(pi):
    pi.set(radio="disabled")
    said, password = pi.run("--hotspot"), pi.password()
    assert re.fullmatch("[a-z2-9]{12}", password)
    assert password in said
    assert "Wi-Fi is off" in said
    assert (pi.root / PROFILE).stat().st_mode & 0o777 == 0o600
    assert "\nautoconnect=false\n" in (pi.root / PROFILE).read_text()
    assert [each for each in pi.changes if "nmcli" in each] == [f"nmcli connection load {pi.root / PROFILE}"]
    assert pi.get("active") == ["NetworkManager", "referee"]

    pi.run("--no-hotspot")
    assert not list(pi.root.rglob("*hotspot*"))
    assert not [change for change in pi.changes if "nmcli" in change]
    pi.run("--hotspot")
    assert pi.password() != password


def test_the_hotspot_has_no_protected_management_frames_unless_its_owner_chose_them(pi):
    pi.run("--hotspot")
    profile = pi.root / PROFILE
    made = profile.read_text()
    assert "\n[wifi-security]\npmf=1\n" in made
    for edited, kept in ((made.replace("pmf=1\n", ""), made), (made.replace("pmf=1", "pmf=2"),) * 2):
        profile.write_text(edited)
        pi.run()
        assert profile.read_text() == kept
        assert pi.changes == [f"nmcli connection load {profile}"] * (edited != kept)


def test_uninstalling_keeps_the_matches_and_the_flags(pi):
    match = pi.root / "home/ann/.local/share/subbuteo-referee/matches/final/match.db"
    match.parent.mkdir(parents=True)
    match.write_text("3-2")
    before = {path for path in pi.files() if not path.is_dir()}
    pi.run("--hotspot")
    pi.run("--uninstall")
    assert {path for path in pi.files() if not path.is_dir()} == before | {pi.root / "etc/default/referee"}
    assert (pi.get("enabled"), pi.get("active")) == ([], ["NetworkManager"])
    pi.run("--uninstall")
    assert pi.changes == []


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="It needs systemd.")
def test_systemd_accepts_the_units(pi):
    pi.run("--hotspot")
    units = list((pi.root / "etc/systemd/system").iterdir())
    for unit in units:
        unit.write_text(unit.read_text().replace("=/opt/", f"={pi.root}/opt/"))
    ran = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert (len(units), ran.returncode) == (3, 0)
    assert "referee" not in ran.stderr


HOME, OWN, IDLE = (
    f"wifi:wlan0:{end}" for end in ("connected:home", "connected:referee-hotspot", "disconnected:")
)
UP, DOWN = "nmcli connection up referee-hotspot ifname wlan0", "nmcli connection down referee-hotspot"


@pytest.mark.parametrize(
    ("state", "changes"),
    [
        pytest.param({"devices": HOME}, [], id="at home"),
        pytest.param({"devices": "wifi:wlan0:connecting (configuring):home"}, [], id="joining"),
        pytest.param({"devices": IDLE, "devices_later": HOME}, [], id="slow to join"),
        pytest.param({"devices": f"ethernet:eth0:connected:wired\n{IDLE}"}, [UP], id="at a venue"),
        pytest.param({"devices": OWN, "phones": "Station 02:00:00:00:00:01"}, [], id="in use"),
        pytest.param({"devices": OWN, "devices_later": HOME}, [DOWN], id="the router is back"),
        pytest.param({"devices": OWN}, [DOWN, UP], id="still at the venue"),
        pytest.param({"devices": OWN, "profiles": "802-11-wireless:referee-hotspot"}, [], id="no home"),
    ],
)
def test_the_hotspot_gives_way_to_a_known_network(pi, state, changes):
    pi.set(profiles="802-11-wireless:home\n802-11-wireless:referee-hotspot", phones="")
    pi.set(**state)
    pi.run(script="hotspot/hotspot.sh")
    assert pi.changes == changes
