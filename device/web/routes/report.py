"""The download for a bug report."""

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from device.support.report import bug_report
from device.web.router import Api


def add_routes(api: Api) -> None:
    @api.route("GET", "/report.txt", gives="text/plain")
    def report(request: Request) -> Response:
        """Versions, the state of each part, the settings without their secrets, and the log."""
        return PlainTextResponse(bug_report(api.app))
