import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from config.settings import load_settings
from device.web.addresses import load_hotspot

SYSTEMD = Path(__file__).parents[3] / "systemd"
UNIT = (SYSTEMD / "dicetray.service").read_text()
pytestmark = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd's tools")


def run(*command, **how):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **how)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_unit_is_sound_and_hardened_but_leaves_the_devices_reachable(tmp_path):
    (unit := tmp_path / "dicetray.service").write_text(
        UNIT.replace("/opt/dicetray/current/bin/dicetray", sys.executable)
    )
    run("systemd-analyze", "verify", "--recursive-errors=no", "--man=no", unit)
    run("systemd-analyze", "security", "--offline=true", "--threshold=40", unit)
    keys = {line.partition("=")[0] for line in UNIT.splitlines()}
    assert not keys & {"PrivateDevices", "DeviceAllow", "DevicePolicy", "ProtectClock", "ProcSubset", "PrivateUsers"}


def test_the_hotspots_units_are_sound(tmp_path):
    for name in ("dicetray-hotspot.service", "dicetray-hotspot.timer"):
        (tmp_path / name).write_text((SYSTEMD / name).read_text().replace("/opt/dicetray/start-hotspot", "/bin/sh"))
    run("systemd-analyze", "verify", "--recursive-errors=no", "--man=no", *tmp_path.glob("dicetray-hotspot.*"))


@pytest.fixture
def minutes(tmp_path):
    """Runs the hotspot's script once for each minute, and gives what it told NetworkManager in each."""
    stand_ins = {
        "nmcli": 'case "$*" in *"device status") printf "%s\\n" $DEVICES;; *show) echo "$KNOWN";; *) echo "$2";; esac',
        "iw": 'printf "$PHONES"',
    }
    for name, text in stand_ins.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)

    def pass_(count, devices, known="802-11-wireless:Home", phones=""):
        env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "RUNTIME_DIRECTORY": str(tmp_path)}
        env |= {"DEVICES": devices, "KNOWN": f"802-11-wireless:dicetray-hotspot\n{known}", "PHONES": phones}
        return [run(SYSTEMD / "start-hotspot.sh", env=env).strip() for _ in range(count)]

    return pass_


@pytest.mark.parametrize(
    ("devices", "starts"),
    [
        ("wifi:disconnected ethernet:unavailable loopback:connected", True),
        ("wifi:disconnected ethernet:connecting wifi-p2p:disconnected", True),
        ("wifi:connecting ethernet:unavailable", False),
        ("wifi:connected ethernet:unavailable", False),
        ("wifi:disconnected ethernet:connected", False),
    ],
)
def test_the_hotspot_starts_only_when_there_is_no_other_network(minutes, devices, starts):
    assert minutes(1, devices) == ["up" * starts]


def test_a_short_drop_of_the_home_wifi_does_not_start_the_hotspot(minutes):
    home, dropped = "wifi:connected:wlan0:Home", "wifi:disconnected:wlan0:"
    assert minutes(1, home) + minutes(4, dropped) + minutes(1, home) + minutes(4, dropped) == [""] * 10
    assert minutes(1, dropped) == ["up"]


def test_the_hotspot_gives_way_to_a_known_network_only_when_no_phone_has_joined(minutes):
    hotspot = "wifi:connected:wlan0:dicetray-hotspot"
    assert minutes(6, hotspot, phones="Station 02:00:00:00:00:01") + minutes(6, hotspot, known="") == [""] * 12
    assert minutes(5, hotspot) == ["", "", "", "", "down"]
    assert minutes(1, "wifi:disconnected:wlan0:") == ["up"]


def test_every_dependency_has_a_tested_version():
    lines = (SYSTEMD / "constraints.txt").read_text().splitlines()
    pinned = dict(line.split("==") for line in lines if not line.startswith("#"))
    project = tomllib.loads((SYSTEMD.parent / "pyproject.toml").read_text())["project"]
    for needed in map(Requirement, project["dependencies"] + project["optional-dependencies"]["pi"]):
        assert pinned[canonicalize_name(needed.name)] in needed.specifier


@pytest.fixture
def nmcli(tmp_path):
    """NetworkManager's own client, unpacked and not installed, so that no service starts on this machine."""
    if shutil.which("nmcli"):
        return ["nmcli"]
    (folder := tmp_path / "network-manager").mkdir()
    run("apt-get", "download", "network-manager", "libnm0", "libgnutls30", "libreadline8", "libglib2.0-0", cwd=folder)
    for package in folder.glob("*.deb"):
        run("dpkg", "-x", package, folder)
    libraries = ":".join(map(str, folder.glob("**/lib/*-linux-gnu")))
    return ["env", f"LD_LIBRARY_PATH={libraries}", folder / "usr/bin/nmcli"]


@pytest.mark.skipif(
    not os.environ.get("DICETRAY_TEST_INSTALLER") or os.geteuid() != 0,
    reason="downloads packages; run as root with DICETRAY_TEST_INSTALLER=1",
)
def test_install_upgrade_and_uninstall_in_a_throwaway_root(tmp_path, nmcli):
    (root := tmp_path / "root").joinpath("etc").mkdir(parents=True)
    (boot := root / "boot/firmware/config.txt").parent.mkdir(parents=True)
    boot.write_text("[pi5]\n")
    settings, journal = root / "etc/dicetray/settings.toml", root / "var/lib/dicetray/journal.sqlite"
    wanted = root / "etc/systemd/system/multi-user.target.wants/dicetray.service"
    timer = root / "etc/systemd/system/timers.target.wants/dicetray-hotspot.timer"
    profile = root / "etc/NetworkManager/system-connections/dicetray-hotspot.nmconnection"

    run(SYSTEMD / "install.sh", "--root", root, "--board", "waveshare", "--hotspot")
    assert (wanted.is_symlink(), timer.is_symlink(), profile.stat().st_mode & 0o777) == (True, True, 0o600)
    assert "gpio:" in (root / "etc/group").read_text()
    assert load_settings(settings).page.listen == "network"
    hotspot = load_hotspot(settings)
    understood = run(*nmcli, "--offline", "connection", "modify", "connection.zone", "", input=profile.read_text())
    given = {line for line in profile.read_text().splitlines() if line and not line.startswith("#")}
    assert given <= set(understood.splitlines())  # it drops keys that it does not know, and refuses bad values
    assert {f"ssid={hotspot.name}", f"psk={hotspot.password}", f"address1={hotspot.address}/24"} <= given
    settings.write_text(ours := settings.read_text().replace('listen = "network"', 'listen = "local"') + "# ours\n")
    journal.write_text("ours")

    run(SYSTEMD / "install.sh", "--root", root)
    dicetray = root / "opt/dicetray/current/bin/dicetray"
    assert 'driver = "sh1106"' in run(dicetray, "check", settings, cwd="/")
    assert "Play it yourself" in run(dicetray, "demo", cwd="/")
    assert (boot.read_text().count("baudrate"), load_hotspot(settings)) == (1, hotspot)
    pinned = (SYSTEMD / "constraints.txt").read_text().splitlines()
    for line in run(dicetray.with_name("pip"), "freeze", "--exclude", "dicetray-pi").splitlines():
        name, version = line.split("==")
        assert f"{canonicalize_name(name)}=={version}" in pinned

    run(SYSTEMD / "install.sh", "--root", root, "--uninstall")
    assert not any(path.is_symlink() or path.exists() for path in (wanted, timer, profile, root / "opt/dicetray"))
    assert (settings.read_text(), journal.read_text()) == (ours, "ours")
