"""What a person does on the page."""

from tests.waiting import eventually


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def unfold(page, title):
    page.locator("details:not([open]) > summary").get_by_text(title, exact=True).click()


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def catch_up(site, page):
    """Waits until the GM's page shows the tray's present state."""
    eventually(lambda: page.locator(".play").get_attribute("data-revision") == str(site.rig.loop.state.screen.revision))


def tap(site, page, *names):
    """Buttons of the Play tab, each of which the tray must accept."""
    for name in names:
        catch_up(site, page)
        with page.expect_response("**/tap") as tapped:
            page.locator(".play :is(.taps, .bar) > button:visible").get_by_text(name, exact=True).click()
        assert tapped.value.ok, name
    catch_up(site, page)


def menu(site, page, *names):
    press(page, "Menu")
    tap(site, page, *names)


def in_view(page, locator):
    """Whether all of it is on the screen, and not under the bar of buttons."""
    box, bar = locator.bounding_box(), page.locator(".bar:visible")
    bottom = (
        bar.bounding_box()["y"] if bar.count() and page.viewport_size["width"] < 900 else page.viewport_size["height"]
    )
    return box["y"] >= 0 and box["y"] + box["height"] <= bottom
