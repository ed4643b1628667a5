"""One text with what a bug report needs. It is made to be posted in public, so it has no secrets."""

import json
import platform
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from config.settings.camera_source import without_password
from device.app import App
from device.errors import TrayError
from device.support.findings import Finding, check_storage, describe_picture, run_check
from device.support.warning_log import read_warnings

_DISTRIBUTION = "dicetray-pi"
_PI_MODEL = Path("/proc/device-tree/model")


def bug_report(app: App) -> str:
    settings = app.settings_store.settings
    sections = {
        "Versions": "\n".join(_versions()),
        "Doctor": "\n".join(map(str, _findings(app))),
        "Settings": json.dumps(settings.as_understood(), indent=2, ensure_ascii=False),
        "Log": read_warnings(app.data) or "No warnings.",
    }
    text = "\n\n".join(f"## {title}\n\n{body}" for title, body in sections.items()) + "\n"
    # The tray logs none of these, but a library's traceback might.
    camera, webhook = settings.camera.source, settings.discord.webhook.get_secret_value()
    for secret in filter(None, (app.token.text, app.foundry_token.text, webhook)):
        text = text.replace(secret, "***")
    text = text.replace(camera, without_password(camera))
    home = str(Path.home())
    return text.replace(home, "~") if len(home) > 1 else text


def _versions() -> Iterator[str]:
    yield f"dicetray {metadata.version(_DISTRIBUTION)}"
    yield f"Python {platform.python_version()} on {platform.platform()}"
    with suppress(OSError):
        yield _PI_MODEL.read_text("utf-8").strip("\0")
    for name in dict.fromkeys(re.split(r"[^\w.-]", needed)[0] for needed in metadata.requires(_DISTRIBUTION) or ()):
        with suppress(metadata.PackageNotFoundError):  # an extra that is not installed
            yield f"{name} {metadata.version(name)}"


def part_states(app: App) -> dict[str, str]:
    """Each part is "working", "failed" or "not fitted"."""
    status = app.loop.state.status
    fitted = {"camera": app.pipeline.latest is not None, "oled": app.loop.panel.fitted, "bridge": app.link.host.ready}
    parts = {part: "working" if there else "not fitted" for part, there in fitted.items()}
    return parts | dict.fromkeys(status.broken, "failed") | {"storage": "failed" if status.saving_fails else "working"}


def _findings(app: App) -> Iterator[Finding]:
    """The running tray holds its parts, so they are asked, and not opened again as `dicetray doctor` would."""

    def camera() -> str:
        if app.camera_setup.trouble:
            raise TrayError(app.camera_setup.trouble)
        return describe_picture(*app.pipeline.survey())

    for part, state in part_states(app).items():
        if part == "camera" and state != "not fitted":
            yield run_check(part, camera)
        elif part == "storage" and state == "working":
            yield run_check(part, lambda: check_storage(app.data.path))
        else:
            yield Finding(part, state == "working", state, needed=state != "not fitted")
