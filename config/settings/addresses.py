"""Validators for the web addresses in the settings."""

from ipaddress import ip_address
from urllib.parse import SplitResult, urlsplit

from config.files.validation import validation_error

_DEFAULT_PORTS = {"http": 80, "https": 443}


def _parse(address: object) -> SplitResult | None:
    """None unless it is a plain HTTP or HTTPS address."""
    if not isinstance(address, str) or not (address := address.strip()).isascii() or not address.isprintable():
        return None
    try:
        url = urlsplit(address)
        usable = url.scheme in _DEFAULT_PORTS and url.hostname and url.port != 0
    except ValueError:
        return None
    return url if usable and " " not in address and not set(url.netloc) & set("@\\*") else None


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def checked_webhook(address: object) -> str:
    """The address is a secret, so no message quotes it."""
    if isinstance(address, str) and not address.strip():
        return ""
    if (url := _parse(address)) is None:
        raise validation_error('not a web address; paste all that Discord gives under "Copy Webhook URL"')
    if url.scheme == "http" and not _is_loopback(url.hostname):
        raise validation_error("plain HTTP would show the secret to the network; start the address with https")
    return url.geturl()


def checked_origin(address: str) -> str:
    """In the form of a browser's Origin header: lower case, with no path and no default port."""
    if (url := _parse(address)) is None:
        raise validation_error('not the address of one site; write it like "http://192.168.1.20:30000"')
    return f"{url.scheme}://{url.netloc.lower().removesuffix(f':{_DEFAULT_PORTS[url.scheme]}')}"
