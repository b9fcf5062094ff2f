"""What a column's name says about its role."""

import re

_CODE = "(id|no|nr|num|number|key|code)?"
ID_NAME = re.compile(
    f"(transactions?|trans|txn?|basket|order|invoice|receipt|ticket|bill|cart|session){_CODE}|tid"
)
INDEX_NAME = re.compile(r"|id|index|row(id|names?)?|unnamed\d+|indexlevel\d+")
SPARE_NAME = re.compile(r"unnamed[1-9]\d*")
"""What pandas calls a column, other than the first, that had nothing in the header."""
ITEM_NAME = re.compile(
    f"(item|product|article|sku)s?({_CODE}|name|description)|stock(id|no|code)|description"
)
PLACE_NAME = re.compile(r"(items?|products?|article|artikel|sku)\d{1,6}")
AMOUNT_NAME = re.compile(r"qty|quantity|count|units|weight|.*(price|amount|total|cost|revenue|discount)")


def shape(name: str) -> str:
    """
    >>> shape("T17") == shape("T3") != shape("17")
    True
    """
    return re.sub(r"\d+", "#", name)
