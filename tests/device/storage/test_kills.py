"""A change to several files leaves the old state or the new, wherever it is cut off."""

import os
import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from config.files.paths import example_party
from config.files.text import TextFile
from config.party.changes import with_sheet
from config.settings import load_settings
from device.storage import migrations
from device.storage.backups.contents import Surroundings
from device.storage.backups.making import back_up
from device.storage.backups.restoring import restore_backup
from device.storage.campaign_changes import delete_campaign, rename_campaign
from device.storage.campaign_records import CampaignRecord, current_campaign_change
from device.storage.data_folder import DataFolder
from device.storage.journal.writer import Journal
from tests.device.storage.kills import kill_everywhere, start, what_a_tray_finds
from tests.table import Table

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def make_tray(folder, game, checks, settings=""):
    """`main` plays `game`, and a second campaign has some checks."""
    data = DataFolder(shutil.copytree(example_party(game).parent, folder / "data"))
    (folder / "settings.toml").write_text(settings)
    start(folder)[0].close()
    [check] = Table().throw("d6=3").throw("d8=2").press("ok").facts
    with closing(Journal(data.path)) as journal:
        journal.commit("Tuesdays", "sets", [replace(check, number=number + 1) for number in range(checks)], "")
    for path, content in CampaignRecord("Tuesdays", "sets").as_change(data).items():
        path.parent.mkdir()
        path.write_bytes(content)
    data.calibration.write_text(f'{{"die_width": 0.0{checks}}}')
    return folder


def restore(backup):
    def job(folder, arm):
        arm()
        restore_backup(folder / "data", backup)

    return job


def import_sheets(folder, arm):
    loader = start(folder)[2].party_loader
    arm()
    loader.edit(lambda party: with_sheet(party, replace(party.characters[0], id="ines", name="Ines"), npc=False))


def import_chart(folder, arm):
    loader = start(folder)[2].party_loader
    arm()
    loader.save_chart("aimed", TextFile(Path("ours.csv"), AIMED))


AIMED = example_party("event-chart").with_name("aimed.csv").read_text()


def save_settings(folder, arm):
    service = start(folder)[2]
    arm()
    service.change_settings({"d10_zero": "zero"}, {"bridge.brightness": 55, "discord.webhook": "https://a.example/1"})


def test_200_kills_over_restore_import_and_saving_settings(tmp_path):
    sets = make_tray(tmp_path / "sets", "sets", 2, "[bridge]\nbrightness = 20")
    charts = make_tray(tmp_path / "charts", "event-chart", 5)
    party = charts / "data" / "party.toml"
    party.write_text(party.read_text().replace("aimed = ", "# aimed = "))
    party.with_name("aimed.csv").unlink()
    back_up(charts / "data", tmp_path / "backup")
    jobs = [(sets, restore(tmp_path / "backup")), (sets, import_sheets), (charts, import_chart), (sets, save_settings)]
    jobs += [(charts, import_sheets)]
    kills = [kill_everywhere(folder, job, what_a_tray_finds) for folder, job in jobs]
    assert sum(kills) >= 200


def test_renaming_and_deleting_are_whole_too(tmp_path):
    def rename(folder, arm):
        arm()
        rename_campaign(
            data := DataFolder(folder / "data"), "main", "Fridays", current_campaign_change(data, "Fridays", "main")
        )

    def delete(folder, arm):
        arm()
        delete_campaign(DataFolder(folder / "data"), "Tuesdays", Surroundings(), {})

    tray = make_tray(tmp_path / "tray", "sets", 2)
    for job in (rename, delete):
        kill_everywhere(tray, job, what_a_tray_finds, step=3)


def test_an_upgrade_may_be_killed_at_any_point(tmp_path):
    def upgrade(folder, arm):
        settings = load_settings(folder / "settings.toml")
        arm()
        migrations.writable(folder / "data", settings)

    shutil.copytree(Path(__file__).with_name("first_release"), data := tmp_path / "old" / "data")
    (data.parent / "settings.toml").write_text("")
    (data / "settings-changes.json").write_text('{"rules.sets.d10_zero": {"value": "zero", "file_value": "ten"}}')
    assert kill_everywhere(data.parent, upgrade, what_a_tray_finds) > 30
    assert what_a_tray_finds(data.parent)["play"][3]["d10_zero"] == "zero"
