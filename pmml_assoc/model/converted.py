"""An annotation for a dataclass field that takes more kinds of value than it keeps."""

from typing import TYPE_CHECKING, Generic, TypeVar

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
