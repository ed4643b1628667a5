import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SYSTEMD = Path(__file__).parents[2] / "systemd"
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


@pytest.mark.skipif(
    os.geteuid() != 0 or not os.environ.get("DICETRAY_TEST_INSTALLER"),
    reason="downloads packages; run as root with DICETRAY_TEST_INSTALLER=1",
)
def test_install_upgrade_and_uninstall_in_a_throwaway_root(tmp_path):
    (tmp_path / "etc").mkdir()
    (boot := tmp_path / "boot/firmware/config.txt").parent.mkdir(parents=True)
    boot.write_text("[pi5]\n")
    settings, journal = tmp_path / "etc/dicetray/settings.toml", tmp_path / "var/lib/dicetray/journal.sqlite"
    wanted = tmp_path / "etc/systemd/system/multi-user.target.wants/dicetray.service"

    run(SYSTEMD / "install.sh", "--root", tmp_path, "--board", "waveshare")
    assert wanted.is_symlink()
    assert "gpio:" in (tmp_path / "etc/group").read_text()
    settings.write_text(ours := settings.read_text() + "# ours\n")
    journal.write_text("ours")

    run(SYSTEMD / "install.sh", "--root", tmp_path)
    dicetray = tmp_path / "opt/dicetray/current/bin/dicetray"
    assert 'driver = "sh1106"' in run(dicetray, "check", settings, cwd="/")
    assert "Play it yourself" in run(dicetray, "demo", cwd="/")
    assert boot.read_text().count("baudrate") == 1

    run(SYSTEMD / "install.sh", "--root", tmp_path, "--uninstall")
    assert (wanted.is_symlink(), (tmp_path / "opt/dicetray").exists()) == (False, False)
    assert (settings.read_text(), journal.read_text()) == (ours, "ours")
