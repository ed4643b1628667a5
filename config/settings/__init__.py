"""The settings file. Every key has a default that works; settings.toml beside this file explains each."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, SecretStr, model_validator

from config.document import Document
from config.files.schema import Text
from config.files.toml_file import normalize_key
from config.files.validation import Int, Section, Version, any_case, reject_bool, validation_error
from config.settings.addresses import checked_origin, checked_webhook
from config.settings.boards import BOARDS
from config.settings.camera_source import checked_source, without_password
from config.settings.house_rules import checked_rules_by_game
from rules.registry import GAMES, rulings_named

VERSION = 1
Pin = Annotated[Int, Field(ge=2, le=27)]
Colour = Literal["white", "grey", "black", "red", "orange", "yellow", "green", "blue", "purple", "pink", "brown"]
_COLOUR_SYNONYMS = {"gray": "grey", "ivory": "white", "none": ""}
_colour_synonyms = BeforeValidator(lambda word: _COLOUR_SYNONYMS.get(word, word) if isinstance(word, str) else word)


class Table(Section):
    party: str = ""
    campaign: Annotated[Text, Field(min_length=1)] = "main"
    gm_colour: Annotated[Literal[Colour, ""], _colour_synonyms, any_case] = ""  # empty when unset


class Camera(Section):
    source: Annotated[str, BeforeValidator(checked_source), PlainSerializer(without_password, when_used="json")] = (
        "auto"
    )
    width: Annotated[Int, Field(ge=160, le=7680)] = 1280
    height: Annotated[Int, Field(ge=120, le=4320)] = 720
    die_px: Annotated[Int, Field(ge=0, le=2000)] = 0
    lock: bool = True
    dice_set: Annotated[Text, Field(min_length=1)] = "ours"
    learn_from_corrections: bool = True

    @model_validator(mode="after")
    def _dice_large_enough(self) -> Self:
        if 0 < self.die_px < 16:
            raise validation_error(
                "dice under 16 pixels cannot be read; lower the camera, or use 0 to have them measured", "die_px"
            )
        return self


class Buttons(Section):
    up: Pin = 17
    down: Pin = 22
    ok: Pin = 6
    back: Pin = 5
    chip: Annotated[Int, Field(ge=-1, le=999)] = -1
    hold_seconds: Annotated[float, Field(ge=0.3, le=3)] = 0.7

    @property
    def pins(self) -> dict[str, int]:
        return {"up": self.up, "down": self.down, "ok": self.ok, "back": self.back}

    @model_validator(mode="after")
    def _distinct_pins(self) -> Self:
        for name, pin in self.pins.items():
            if clashes := [other for other, other_pin in self.pins.items() if other_pin == pin and other != name]:
                blamed = name if name in self.model_fields_set else clashes[0]
                raise validation_error(
                    f"{name} and {clashes[0]} are both on pin {pin}; give each button its own", blamed
                )
        return self


class Oled(Section):
    driver: Annotated[Literal["ssd1306", "sh1106"], any_case] = "ssd1306"
    link: Annotated[Literal["i2c", "spi"], any_case] = "i2c"
    bus: Annotated[Int, Field(ge=0, le=99)] = 1
    address: Int = 0x3C
    dc: Pin = 24
    reset: Pin = 25
    upside_down: bool = False
    sleep_minutes: Annotated[float, Field(ge=0, le=1440)] = 10

    @model_validator(mode="after")
    def _known_address(self) -> Self:
        if self.address not in (0x3C, 0x3D):
            raise validation_error(
                "these panels answer at 0x3C or 0x3D (often printed on them as 0x78 or 0x7A)", "address"
            )
        return self

    @property
    def pins(self) -> tuple[int, ...]:
        return (self.dc, self.reset, 8, 9, 10, 11) if self.link == "spi" else (2, 3)


class Bridge(Section):
    port: Annotated[str, Field(min_length=1)] = "auto"
    leds: Annotated[Int, Field(ge=1, le=144)] = 24
    brightness: Annotated[int, Field(ge=1, le=100), BeforeValidator(reject_bool)] = 30  # the form reads the bounds
    sound: bool = True


class Page(Section):
    listen: Annotated[Literal["off", "local", "network"], any_case] = "local"
    port: Annotated[Int, Field(ge=0, le=65535)] = 8610
    hosts: tuple[Annotated[str, any_case], ...] = ()
    origins: tuple[Annotated[str, AfterValidator(checked_origin)], ...] = ()


class Discord(Section):
    webhook: Annotated[SecretStr, BeforeValidator(checked_webhook)] = SecretStr("")  # false when unset
    picture: bool = False


class Foundry(Section):
    enabled: bool = False


class Settings(Section):
    version: Version = 1
    board: Annotated[Literal["bonnet", "waveshare", "loose", "none"], any_case] = "bonnet"
    table: Table = Field(default_factory=Table)
    rules: Annotated[dict[str, dict[str, Any]], BeforeValidator(checked_rules_by_game)] = Field(default_factory=dict)
    camera: Camera = Field(default_factory=Camera)
    buttons: Buttons = Field(default_factory=Buttons)
    oled: Oled = Field(default_factory=Oled)
    bridge: Bridge = Field(default_factory=Bridge)
    page: Page = Field(default_factory=Page)
    discord: Discord = Field(default_factory=Discord)
    foundry: Foundry = Field(default_factory=Foundry)

    @model_validator(mode="before")
    @classmethod
    def _apply_board_defaults(cls, table: Any) -> Any:
        """The board fills in what the file leaves out."""
        filled, keys = dict(table), {normalize_key(key): key for key in table}
        for section, defaults in BOARDS.get(normalize_key(str(table.get(keys.get("board")))), {}).items():
            if isinstance(given := table.get(keys.get(section), {}), dict):
                left_out = {name: value for name, value in defaults.items() if name not in map(normalize_key, given)}
                filled[keys.get(section, section)] = left_out | given
        return filled

    @model_validator(mode="after")
    def _no_pin_shared_with_oled(self) -> Self:
        for name, pin in self.buttons.pins.items():
            if pin in self.oled.pins:
                raise validation_error(f"pin {pin} is the OLED's; move the button to another", "buttons", name)
        return self

    def serving_on(self, port: int) -> Self:
        listen = "local" if self.page.listen == "off" else self.page.listen
        return self.model_copy(update={"page": self.page.model_copy(update={"port": port, "listen": listen})})

    def without_webhook(self) -> Self:
        return self.model_copy(update={"discord": self.discord.model_copy(update={"webhook": SecretStr("")})})

    def as_understood(self) -> dict[str, Any]:
        rules = {game: vars(self.rulings(game)) for game in GAMES if vars(self.rulings(game))}
        return self.model_copy(update={"rules": rules}).model_dump(mode="json")

    def rulings(self, game: str) -> Any:
        """The house rules that a new campaign starts with, in one of the games in `GAMES`."""
        return rulings_named(game)(**self.rules.get(game, {}))


def read_settings(document: Document) -> Settings:
    """A relative party path is resolved against the settings file's folder."""
    settings = document.validate(Settings, VERSION)
    if not settings.table.party:
        return settings
    party = document.path.parent / Path(settings.table.party).expanduser()
    return settings.model_copy(update={"table": settings.table.model_copy(update={"party": str(party.absolute())})})


def load_settings(path: Path | None) -> Settings:
    return read_settings(Document(path)) if path else Settings()
