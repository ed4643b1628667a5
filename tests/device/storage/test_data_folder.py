import re
from pathlib import Path

from device.storage.data_folder import CampaignFolder, DataFolder, described
from tests.device.storage.test_journal import check

MANUAL = Path(__file__).parents[3] / "docs" / "data-folder.md"


def test_the_manual_lists_exactly_the_stored_files():
    rows = [
        f"| `{each.name}` | {each.holds} | {each.version or ''} | {'yes' * each.backed_up} |"
        for folder in (DataFolder, CampaignFolder)
        for each in folder.listing()
    ]
    assert re.findall(r"(?m)^\| `.*", MANUAL.read_text("utf-8")) == rows, "\n".join(rows)


def test_a_tray_writes_no_file_that_is_not_listed(rig):
    check(rig)
    rig.app.token.load()
    rig.app.player_tokens.invite("main", "ada")
    rig.app.campaigns.change_settings({"d10_zero": "zero"}, {"bridge.sound": False})
    rig.app.campaigns.create("two", "event-chart", with_example=True)
    rig.loop.post(rig.app.campaigns.open("two"))
    rig.wait(1)
    rig.app.close()
    names = [path.relative_to(rig.options.data).as_posix() for path in rig.options.data.rglob("*") if path.is_file()]
    assert len(names) > 15
    assert [name for name in names if not described(re.sub("-(wal|shm)$", "", name))] == []
