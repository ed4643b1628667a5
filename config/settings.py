"""The settings file. Every key has a default that works; settings.toml beside this file explains each."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from config.document import Document, Section, Whole, any_case, wrong
from rules.sets.rulings import Rulings

VERSION = 1
Pin = Annotated[Whole, Field(ge=2, le=27)]


class Rules(Section):
    d10_zero: Annotated[Literal["ten", "zero"], any_case] = "ten"

    @property
    def rulings(self) -> Rulings:
        return Rulings(**self.model_dump())


class Camera(Section):
    source: Annotated[
        str, BeforeValidator(lambda source: str(source) if type(source) is int else source), Field(min_length=1)
    ] = "0"
    width: Annotated[Whole, Field(ge=160, le=7680)] = 1280
    height: Annotated[Whole, Field(ge=120, le=4320)] = 720
    die_px: Annotated[Whole, Field(ge=0, le=2000)] = 0

    @model_validator(mode="after")
    def _readable_dice(self) -> Self:
        if 0 < self.die_px < 16:
            raise wrong(
                "dice under 16 pixels cannot be read; lower the camera, or use 0 to have them measured", "die_px"
            )
        return self


class Buttons(Section):
    up: Pin = 17
    down: Pin = 22
    ok: Pin = 6
    back: Pin = 5
    hold_seconds: Annotated[float, Field(ge=0.3, le=3)] = 0.7

    @property
    def pins(self) -> dict[str, int]:
        return {"up": self.up, "down": self.down, "ok": self.ok, "back": self.back}

    @model_validator(mode="after")
    def _a_pin_each(self) -> Self:
        for name, pin in self.pins.items():
            if twins := [other for other, its in self.pins.items() if its == pin and other != name]:
                culprit = name if name in self.model_fields_set else twins[0]
                raise wrong(f"{name} and {twins[0]} are both on pin {pin}; give each button its own", culprit)
        return self


class Oled(Section):
    driver: Annotated[Literal["ssd1306", "sh1106"], any_case] = "ssd1306"
    bus: Annotated[Whole, Field(ge=0, le=99)] = 1
    address: Whole = 0x3C
    upside_down: bool = False

    @model_validator(mode="after")
    def _seven_bits(self) -> Self:
        if self.address not in (0x3C, 0x3D):
            raise wrong("these panels answer at 0x3C or 0x3D (often printed on them as 0x78 or 0x7A)", "address")
        return self


class Settings(Section):
    version: Literal[1] = 1
    rules: Rules = Field(default_factory=Rules)
    camera: Camera = Field(default_factory=Camera)
    buttons: Buttons = Field(default_factory=Buttons)
    oled: Oled = Field(default_factory=Oled)


def load_settings(path: Path | None) -> Settings:
    return Document(path).as_a(Settings, VERSION) if path else Settings()
