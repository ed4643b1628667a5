"""Checks a TOML file against a pydantic schema."""

from typing import TypeVar

from pydantic import ValidationError

from config.files.toml_file import TomlFile
from config.files.validation import Section, problems_in

S = TypeVar("S", bound=Section)


class Document(TomlFile):
    @classmethod
    def of(cls, file: TomlFile) -> "Document":
        """Without parsing it again."""
        document = cls(file.path, "")
        vars(document).update(vars(file))
        return document

    def validate(self, schema: type[S], version: int) -> S:
        written = self.get("version", version)
        if isinstance(written, int) and written > version:
            raise self.error(
                ["version"], f"format {written} is newer than this dicetray, which reads {version}; upgrade it"
            )
        try:
            return schema.model_validate(self.data)
        except ValidationError as errors:
            raise self.error(*problems_in(errors)[0]) from None
