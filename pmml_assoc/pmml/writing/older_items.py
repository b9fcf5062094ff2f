"""An Item's `field` and `category`, which PMML has only from 4.3. Earlier versions name an item by value."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from ...errors import ModelError
from ...finding_codes.writing import NOT_IN_VERSION
from ...findings import Finding
from ...model import AssociationModel, Item
from ...model.fields import field_and_category
from ...wording import plural
from ..schema.content_model import allows


def items_for_version(model: AssociationModel, version: str) -> tuple[list[Item], list[Finding]]:
    """The model's items as this version can hold them, and a warning if that changed any."""
    items = list(model.items)
    if model.origin is None:
        items = [_without_needless_field(item) for item in items]
    count = sum(map(_has_field_or_category, items))
    if not count or allows(version, "Item", "field"):
        return items, []
    field_names = {field.name for field in model.fields}
    is_table = not model.group_field
    renamed = [_named_by_value(item, field_names, version, is_table=is_table) for item in items]
    _refuse_clashes(items, renamed, version)
    message = f"named {plural(count, 'item')} by value alone: PMML {version} has no Item field"
    return renamed, [NOT_IN_VERSION.finding(message)]


def _without_needless_field(item: Item) -> Item:
    """JPMML and PMML4S refuse a field without a category, and the value alone can name a true/false field."""
    if item.field == item.value and item.category is None:
        return replace(item, field=None)
    return item


def _has_field_or_category(item: Item) -> bool:
    return item.field is not None or item.category is not None


def _named_by_value(item: Item, field_names: Collection[str], version: str, *, is_table: bool) -> Item:
    """The item with its field and category put into its value. The old value stays as its display name."""
    if not _has_field_or_category(item):
        return item
    if is_table and item.field is not None:
        value = item.field if item.category is None else f"{item.field}={item.category}"
        if field_and_category(Item(value), field_names) != (item.field, item.category):
            raise ModelError(f"PMML {version} cannot tell which field item {value!r} has; write 4.3 or later")
    else:
        value = item.value if item.category is None else item.category
    display_name = item.mapped_value
    if display_name is None and value != item.value:
        display_name = item.value
    return replace(item, value=value, field=None, category=None, mapped_value=display_name)


def _refuse_clashes(items: list[Item], renamed: list[Item], version: str) -> None:
    if len({item.key for item in renamed}) < len({item.key for item in items}):
        [(value, _)] = Counter(item.value for item in renamed).most_common(1)
        raise ModelError(f"PMML {version} would call two items {value!r}; write 4.3 or later")
