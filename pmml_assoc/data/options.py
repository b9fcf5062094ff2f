"""What the caller has said about some data, with the model that it is for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import UsageError, require_choice
from ..model import AssociationModel
from ..model.item_bindings import ItemBindings
from .layout.reading import LAYOUTS


@dataclass(frozen=True)
class ReadOptions:
    """The keywords of `read_transactions`, checked. Whatever is None or empty is found from the data."""

    targets: ItemBindings | None = None
    """What the model's items stand for, if there is a model."""
    layout: str | None = None
    ids: tuple[str, ...] = ()
    """The names of the id columns."""
    item: str | None = None
    """The name of the item column."""
    separator: str | None = None
    encoding: str | None = None

    @classmethod
    def of(
        cls,
        model: AssociationModel | None = None,
        *,
        layout: str | None = None,
        id_column: str | Sequence[str] | None = None,
        item_column: str | None = None,
        separator: str | None = None,
        encoding: str | None = None,
        **unknown: object,
    ) -> ReadOptions:
        if unknown:
            raise UsageError(f"there is no option {next(iter(unknown))!r}")
        if layout is not None:
            require_choice("layout", layout, LAYOUTS)
        if layout == "table" and item_column is not None:
            raise UsageError("a table has no item column: each of its columns gives items")
        if model is not None and not isinstance(model, AssociationModel):
            raise UsageError(f"model must be an AssociationModel, not {type(model).__name__}")
        return cls(
            targets=None if model is None else model.bindings,
            layout=layout,
            ids=_distinct_names(id_column),
            item=None if item_column is None else str(item_column),
            separator=separator,
            encoding=encoding,
        )

    @property
    def named(self) -> tuple[str, ...]:
        """All the columns that the caller has named."""
        return self.ids if self.item is None else (*self.ids, self.item)

    @property
    def known(self) -> set[str]:
        """The keys of the model's items."""
        return self.targets.known if self.targets else set()


def _distinct_names(columns: str | int | Sequence[str] | None) -> tuple[str, ...]:
    if isinstance(columns, str | int):
        return (str(columns),)
    return tuple(dict.fromkeys(map(str, columns or ())))
