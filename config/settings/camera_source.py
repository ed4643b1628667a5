"""The camera's `source`. A stream's address may hold a password, so no message quotes it whole."""

import re

from config.files.validation import validation_error

KEYWORDS = AUTO, PI_CAMERA, NO_CAMERA = "auto", "pi", "none"
_SCHEMES = ("http", "https", "rtsp", "rtsps")
_HIDDEN = "***"
# A password may hold any character, so all that comes before the last @ counts as one.
_ADDRESS = re.compile(r"(?P<scheme>[^:/]*)://(?P<login>.*@)?(?P<host>[^/?#]*)(?P<rest>.*)", re.DOTALL)
_HOST = re.compile(r"(\[[0-9a-f:.]+\]|[\w.-]+)(:\d{1,5})?", re.IGNORECASE)
_ADDRESS_WITHOUT_SCHEME = re.compile(r"[^/]*@.*|[\w.-]+:\d+(/.*)?|\d+(\.\d+){3}(/.*)?")
_EXAMPLE = 'write it like "http://192.168.1.30:8080/video" or "rtsp://192.168.1.30:8554/live"'


def is_stream(source: str) -> bool:
    return "://" in source


def without_password(source: str) -> str:
    """Some cameras take the password in the query or the path, so only a path of plain words is kept."""
    if not (address := _ADDRESS.fullmatch(source)):
        return source
    rest = address["rest"] if re.fullmatch(r"(/[a-z0-9.]{0,12}){0,2}", address["rest"], re.I) else f"/{_HIDDEN}"
    return f"{address['scheme']}://{f'{_HIDDEN}@' * bool(address['login'])}{address['host']}{rest}"


def checked_source(source: object) -> str:
    if type(source) is int:
        return str(source)
    if not isinstance(source, str) or not (source := source.strip()):
        raise validation_error('should be "auto", "pi", "none", a camera\'s number or path, or a stream\'s address')
    if not (address := _ADDRESS.fullmatch(source)):
        if _ADDRESS_WITHOUT_SCHEME.fullmatch(source):
            raise validation_error(f"a stream's address starts with http:// or rtsp://; {_EXAMPLE}")
        return source
    if _HIDDEN in source:
        raise validation_error(f"{_HIDDEN} stands for a hidden part of the address; type the whole address again")
    scheme = address["scheme"].lower()  # phones' keyboards capitalise it, and FFmpeg would not know it
    if scheme not in _SCHEMES or not _HOST.fullmatch(address["host"]) or not source.isprintable():
        raise validation_error(f"not the address of a stream; {_EXAMPLE}")
    return scheme + source[len(scheme) :]
