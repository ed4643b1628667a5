"""A laptop's first run, on the page."""

import cv2
from playwright.sync_api import expect

from tests.device.hardware.test_laptop import lying
from tests.device.web.browsing import press, tab, unfold


def test_the_page_takes_a_photo_leads_through_the_set_up_and_gives_a_report(laptop, phone, browser, tmp_path):
    phone.show(picture := lying("d6=4 d6=2 d8=3"))
    cv2.imwrite(str(photo := tmp_path / "photo.jpg"), picture)
    with laptop("--camera", "9") as tray, browser.new_context(viewport={"width": 360, "height": 740}) as context:
        page = context.new_page()
        page.goto(str(tray.url))
        page.get_by_label("A photo of the dice").set_input_files(photo)
        expect(page.locator("#toast")).to_have_text("Read 3 dice.")
        page.get_by_role("link", name="Choose a camera").click()
        page.get_by_role("combobox", name="Camera").select_option("stream")
        page.get_by_label("Stream’s address").fill(phone.address)
        press(page, "Use this address")
        expect(page.get_by_text("Sees 3 dice")).to_be_visible()
        assert phone.PASSWORD not in page.content()
        press(page, "Find the tray and measure the dice")
        expect(page.locator("#toast")).to_contain_text("Saved")
        page.get_by_role("link", name="Play", exact=True).click()
        tab(page, "More")
        unfold(page, "Report a problem")
        with page.expect_download() as download:
            press(page, "Download the report")
        assert "3 dice in sight" in download.value.path().read_text()
        assert tray.camera["set_up"]
