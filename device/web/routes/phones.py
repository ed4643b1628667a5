"""Routes for the page's addresses as QR codes, and for a new GM's token, so that neither needs the OLED."""

from base64 import b64encode
from dataclasses import dataclass
from io import BytesIO
from urllib.parse import urljoin

import segno
from starlette.requests import Request

from device.web.router import Api


@dataclass(frozen=True)
class Address:
    url: str
    png: str  # a QR code, in base 64


@dataclass(frozen=True)
class Addresses:
    network: bool  # whether other machines may connect
    table: Address
    gm: Address
    wifi: Address | None  # joins the tray's own hotspot, while that is up


@dataclass(frozen=True)
class Renewed:
    token: str


def qr_png(text: str) -> str:
    """In base 64."""
    segno.make_qr(text).save(png := BytesIO(), kind="png", scale=6)
    return b64encode(png.getvalue()).decode()


def _address(url: str) -> Address:
    return Address(url, qr_png(url))


def add_routes(api: Api) -> None:
    @api.route("GET", "/addresses")
    def addresses(request: Request) -> Addresses:
        """The addresses of the table view and of the GM's page. The GM's holds the token that the caller sent."""
        capabilities = api.app.loop.state.status.capabilities
        table, wifi = urljoin(capabilities.address, "/"), capabilities.hotspot
        token = request.headers["authorization"].split()[-1]
        network = api.app.options.settings.page.listen == "network"
        return Addresses(network, _address(table), _address(f"{table}gm#{token}"), _address(wifi) if wifi else None)

    @api.route("POST", "/renew")
    def renew(request: Request) -> Renewed:
        """Make a new token for the GM. Every phone with the old one is shut out; the players' stay joined."""
        api.app.token.renew()
        return Renewed(api.app.token.text)
