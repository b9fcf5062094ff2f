"""The items of one field, and which of them a value gives."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ...errors import DataError
from ...model import Field
from ...model.item_names import UNKNOWN, Spellings, key, truth
from .treatments import Treated, Treatment
from .values import ValueList

_MOST_REMEMBERED = 10_000
"""How many values of a field keep their items at hand, for the next basket that has them."""


class FieldItems:
    """`categories` are by the rows of the model's items. None is the item of a field that is true.

    In a table's column, any spelling of true or false stands for the model's own.
    """

    def __init__(self, field: Field, categories: Mapping[int, str | None], *, is_column: bool) -> None:
        self.field = field
        self.is_flag = set(categories.values()) == {None}
        named = [category for category in categories.values() if category is not None]
        true = next(filter(truth, named), "true")
        self._rows = list(categories)
        self._names = [true if category is None else category for category in categories.values()]
        self.spellings = Spellings(self._names)
        self._typed_names = ValueList(self._names)
        self._by_truth = _by_truth(field.values) or _by_truth(self._names) if is_column else {}
        self._listed = {*map(key, field.values + field.invalid_values + field.missing_values)}
        # `names` itself checks that a flag is true or false.
        is_plain_flag = self.is_flag and (field.data_type, field.invalid_value_treatment) == (
            "boolean",
            "returnInvalid",
        )
        self._treatment = Treatment(replace(field, data_type="string") if is_plain_flag else field)
        self._changes_nothing = self._treatment.is_idle
        self.is_plain = self._changes_nothing and not self._treatment.may_reject
        self._remembered: dict[str, Sequence[int]] = {}

    def names(self, texts: Sequence[str | None]) -> tuple[list[str | None], Treated | None]:
        """The name of the item that each text gives, in the model's spelling if it has that item.

        None is no item. What the treatments did comes second, if the field has any.
        """
        texts = list(map(self._respelt, texts))
        if self.is_plain:
            return list(map(self._item_name, texts)), None
        treated = self._treatment.of_texts(texts)
        results, positions = treated.values.distinct()
        own = self._typed_names.positions(treated.values).tolist()
        names = [
            text if fault else self._names[position] if position >= 0 else results[result]
            for text, fault, position, result in zip(
                texts, treated.values.faults.tolist(), own, positions.tolist(), strict=True
            )
        ]
        return list(map(self._item_name, names)), treated

    def rows_named(self, name: str | None) -> list[int]:
        """The rows of the model's items that have one of the `names`."""
        return [self._rows[position] for position in self.spellings.get(name)] if name else []

    def rows_given_by(self, text: str) -> Sequence[int]:
        """`names` and then `rows_named`, for one text."""
        if (rows := self._remembered.get(text)) is None:
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered.clear()
            rows = self._remembered[text] = self.rows_named(self.name_of(text))
        return rows

    def name_of(self, text: str) -> str | None:
        return self._item_name(self._respelt(text)) if self._changes_nothing else self.names([text])[0][0]

    def _respelt(self, text: str | None) -> str | None:
        if text is None or not (self.is_flag or self._by_truth) or key(text) in self._listed:
            return text
        word = key(text).lower()
        if self.is_flag:
            state = True if word == "x" else truth(word)
            usual = text if state is None else str(state).lower()
            return None if word in UNKNOWN else self._by_truth.get(state, usual)
        ours = self._by_truth.get(truth(word), text)
        # As categories, y and n are too often codes for other things to be taken for t and f.
        is_code = word not in ("true", "false") and {ours.lower(), word} & {"y", "n"}
        return text if is_code else ours

    def _item_name(self, text: str | None) -> str | None:
        if text is None or not key(text):
            return None
        if not self.is_flag:
            return text
        if truth(text) is None and key(text).lower() not in UNKNOWN:
            raise DataError(
                f"the model takes {self.field.name!r} for true or false, but the data has {text!r} there"
            )
        return "true" if truth(text) else None


def _by_truth(names: Collection[str]) -> dict[bool | None, str]:
    """The spellings of true and of false, if that is all that these names are."""
    spellings = {truth(name): name for name in names}
    return {} if None in spellings or len(spellings) < len(set(names)) else spellings
