import socket
import subprocess
from types import SimpleNamespace

import psutil
import pytest

from referee.web import addresses
from referee.web.addresses import is_own_host, site_for

HOME, DOWN = "192.168.1.9", "10.9.9.9"


@pytest.fixture
def fit(monkeypatch):
    """Gives the machine its interfaces. One with the address `DOWN` is not connected."""

    def fitted(interfaces):
        six = SimpleNamespace(family=socket.AF_INET6, address="fd00::1")
        found = {
            name: [six, SimpleNamespace(family=socket.AF_INET, address=address)]
            for name, address in interfaces.items()
        }
        states = {name: SimpleNamespace(isup=address != DOWN) for name, address in interfaces.items()}
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: found)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: states)

    monkeypatch.setattr(socket, "gethostname", lambda: "Pitch.home.example")
    monkeypatch.setattr(addresses, "sys", SimpleNamespace(platform="linux"))
    addresses._bonjour_name.cache_clear()
    yield fitted
    addresses._bonjour_name.cache_clear()


@pytest.mark.parametrize(
    "interfaces",
    [
        pytest.param({"lo": "127.0.0.1", "eth0": "10.0.0.2", "wlan0": HOME}, id="a Pi"),
        pytest.param({"docker0": "172.17.0.1", "enp3s0": HOME, "wlp2s0": DOWN}, id="Linux on a cable"),
        pytest.param({"bridge100": "192.168.64.1", "en5": "10.0.0.2", "en0": HOME}, id="a Mac"),
        pytest.param({"en0": "169.254.3.4", "en1": HOME, "utun3": "100.64.0.1"}, id="a Mac with a VPN"),
        pytest.param({"Ethernet 2": "192.168.56.1", "Wi-Fi": HOME}, id="Windows"),
        pytest.param({"vEthernet (WSL)": "172.20.0.1", "以太网": HOME}, id="Windows in Chinese"),
    ],
)
def test_a_phone_is_given_the_address_on_its_own_network(fit, interfaces):
    fit(interfaces)
    assert site_for("0.0.0.0", 8300) == f"http://{HOME}:8300"
    assert site_for("::1", 8300) == "http://[::1]:8300"


def test_with_no_network_yet_it_is_given_the_machines_name(fit):
    fit({"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": DOWN})
    assert site_for("0.0.0.0", 8300) == "http://pitch.local:8300"


def test_a_mac_answers_to_its_bonjour_name(fit, monkeypatch):
    fit({})
    addresses.sys.platform = "darwin"
    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: "Anns-MacBook-Air\n")
    assert site_for("0.0.0.0", 8300) == "http://anns-macbook-air.local:8300"
    assert is_own_host("Anns-MacBook-Air.local:8300")
    assert is_own_host("pitch.local")
    assert not is_own_host("anns-macbook-air.local.example")
