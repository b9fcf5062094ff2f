"""What a column's name says about its role. The patterns match names as `loose` gives them."""

import re
from collections.abc import Sequence

from ...model.item_names import loose

_CODE = "(id|no|nr|num|number|key|code)?"
_SALE = "transactions?|trans|txn?|basket|order|invoice|receipt|ticket|bill|cart|session"
ID_NAME = re.compile(f"({_SALE}){_CODE}|tid")
INDEX_NAME = re.compile(r"|id|index|row(id|names?)?|unnamed\d+|indexlevel\d+")
SPARE_NAME = re.compile(r"unnamed[1-9]\d*")
"""What pandas calls a column, other than the first, that had nothing in the header."""
ITEM_NAME = re.compile(
    f"(item|product|article|sku)s?({_CODE}|name|description)|stock(id|no|code)|description"
)
PLACE_NAME = re.compile(r"(|v|x|c|col|column|field|items?|products?|article|artikel|sku)(\d{1,6})")
QUANTITY_NAME = re.compile(r"(order|item)?(qty|quantity)(ordered|sold)?|count|units|menge|bought|purchased")
AMOUNT_NAME = re.compile(rf"{QUANTITY_NAME.pattern}|weight|.*(price|amount|total|cost|revenue|discount)")
ATTRIBUTE_NAME = re.compile("age|year|income|salary|height|weight|score|rating")
"""Numbers that repeat from row to row, but are no ids."""
OCCASION_NAME = re.compile(
    f"({_SALE}|sales?|purchase|business)?(date|day|datetime|timestamp)|datum"
    f"|(store|shop|branch|outlet|till|register)({_CODE}|name)"
)
"""When or where a sale took place, which all the rows of one transaction share."""


def shape(name: str) -> str:
    """
    >>> shape("T17") == shape("T3") != shape("17")
    True
    """
    return re.sub(r"\d+", "#", name)


def is_numbered(names: Sequence[str]) -> bool:
    """Whether these are the places of a padded basket.

    >>> is_numbered(["Item 1", "Item 2"]), is_numbered(["0", "1", "2"]), is_numbered(["Q1", "Q2"])
    (True, True, False)
    """
    numbers = [int(found[2]) for name in names if (found := PLACE_NAME.fullmatch(loose(name)))]
    return len(names) > 1 and numbers in ([*range(len(names))], [*range(1, len(names) + 1)])
