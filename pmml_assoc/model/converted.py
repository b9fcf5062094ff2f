"""Frozen dataclasses with fields that take more kinds of value than they keep, as type checkers see them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, TypeVar, dataclass_transform

Kept = TypeVar("Kept")
Taken = TypeVar("Taken")

if TYPE_CHECKING:

    class Converted(Generic[Kept, Taken]):
        """Type checkers let `__init__` and `dataclasses.replace` take whatever a descriptor can be set to."""

        def __get__(self, instance: object, owner: type | None = None) -> Kept: ...
        def __set__(self, instance: object, value: Taken) -> None: ...

else:

    class _AtRunTime:
        """`Converted[Kept, Taken]` is simply `Kept`."""

        def __class_getitem__(cls, types):
            kept, _ = types
            return kept

    Converted = _AtRunTime


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen_dataclass(**options: bool) -> Callable[[type[Kept]], type[Kept]]:
    """`dataclass(frozen=True)`. Under that name itself, mypy would not see `Converted` as a descriptor."""
    return dataclass(frozen=True, **options)
