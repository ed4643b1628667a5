"""Commands for whoever builds a tray."""

import json
from pathlib import Path

from config.files.paths import default_data_dir, settings_file
from device.cli.common import Commands, emit, number
from device.cli.vision import taught_reader
from device.errors import TrayError


def doctor(config: Path | None, data: Path | None, as_json: bool) -> int:
    """Try each part, and say what is wrong and how to mend it."""
    from config.settings import load_settings
    from device.hardware.doctor import examine
    from device.mock.sample import sample_throw

    failed = False
    for finding in examine(load_settings(settings_file(config)), data or default_data_dir(), sample_throw):
        emit(as_json, finding._asdict(), str(finding))
        failed |= finding.needed and not finding.ok
    return int(failed)


def flash(port: str | None, config: Path | None) -> None:
    """Install the firmware on a Pico that runs MicroPython."""
    from config.settings import load_settings
    from firmware_bridge import flashing
    from firmware_bridge.port import find_port

    setting = load_settings(settings_file(config)).bridge.port
    if (port := port or find_port("auto" if setting.casefold() == "off" else setting)) is None:
        raise TrayError("no Pico found; put MicroPython on it (docs/building.md), plug it in, or give its path")
    if complaint := flashing.flash(port):
        raise TrayError(
            f"{port}: {complaint}; check the cable, and stop the tray (on a Pi: sudo systemctl stop dicetray)"
        )
    print(f"The firmware is on {port}.")


def address(renew: bool, config: Path | None, data: Path | None, as_json: bool) -> None:
    """Print the GM's address and its QR code, for a tray with no OLED, and the hotspot's password if there is one."""
    import segno

    from config.settings import load_settings
    from device.storage.data_folder import DataFolder
    from device.storage.token import Token
    from device.web.addresses import load_hotspot, own_address

    page, hotspot = load_settings(path := settings_file(config)).page, load_hotspot(path)
    token_path = DataFolder(data or default_data_dir()).gm_token
    if page.listen == "off":
        raise TrayError('the page is switched off; set listen = "network" under [page] in the settings')
    if not token_path.exists():
        raise TrayError(f"{token_path.parent}: this tray has no address yet; start it once with: dicetray run")
    token_path.read_bytes()  # or else a user who may not read it would be shown a new token that does not work
    (token := Token(token_path)).load()
    if renew:
        token.renew()
    url = f"http://{own_address(page, hotspot)}:{page.port}/gm#{token.text}"
    lines = [f"The GM's page: {url}"]
    if page.listen == "local":
        lines.append('It opens on this machine only. For phones, set listen = "network" under [page], and restart.')
    elif not as_json:
        segno.make_qr(url).terminal(compact=True)
    if hotspot:
        lines.append(f"Away from known networks, join the Wi-Fi {hotspot.name} with the password {hotspot.password}")
        lines.append(f"and open http://{hotspot.address}:{page.port}/gm#{token.text}")
    record = {"url": url, "hotspot": hotspot and hotspot._asdict()}
    print(json.dumps(record) if as_json else "\n".join(lines))


def bench(corpus: Path | None, throws: int, data: Path | None, as_json: bool) -> None:
    """Measure speed and memory on this machine, or with --corpus the reader's accuracy and speed on labelled photos."""
    from config.files.labels import read_labels
    from device.bench import accuracy, camera, latency, speed

    reader = taught_reader(data)
    if corpus:
        photos = read_labels(corpus / "photos.jsonl" if corpus.is_dir() else corpus)
        parts = [accuracy.score(photos, reader), speed.measure_photos(photos, reader)]
    else:
        parts = [latency.measure(throws), speed.measure(reader), camera.measure(reader)]
    for figures in parts:
        for figure in figures:
            emit(as_json, figure._asdict(), str(figure))


def add_to(commands: Commands) -> None:
    commands.add(doctor, "--config", "--data", "--json")
    option = commands.add(address, "--config", "--data", "--json")
    option("--renew", action="store_true", help="make a new code, which shuts out every phone that has the old one")
    commands.add(flash, "--config")("port", nargs="?", metavar="PORT", help="without one, it is looked for")
    option = commands.add(bench, "--data", "--json")
    option("--corpus", type=Path, metavar="DIR", help="a folder with photos.jsonl")
    option("--throws", type=number(20, 10**6), default=100, metavar="N", help="how many to watch the memory over")
