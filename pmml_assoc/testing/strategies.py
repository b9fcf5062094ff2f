"""Generated models for Hypothesis, awkward on purpose."""

from __future__ import annotations

from ..model import Application, AssociationModel, AssociationRule, Header, Item, ItemSet

try:
    from hypothesis import strategies as st
except ModuleNotFoundError as error:
    error.add_note("pmml_assoc.testing.models needs Hypothesis: pip install 'pmml-assoc[testing]'")
    raise

AWKWARD = [
    "M&M",
    "&amp;",
    "<b>",
    'say "x"',
    "it's",
    " pad ",
    "a\tb",
    "a\nb",
    "a\r\nb",
    "",
    "é",
    "é",
    "🥛",
    "007",
    "a=b",
    "]]>",
]
xml_text = st.sampled_from(AWKWARD) | st.text(
    st.characters(codec="utf-8", min_codepoint=32, exclude_characters="\ufffe\uffff"), max_size=6
)
proportions = st.floats(0, 1) | st.sampled_from([5e-324, 1e-7, 0.1 + 0.2, 1 / 3])


_optional_text = st.none() | xml_text
_headers = st.builds(
    Header,
    copyright=_optional_text,
    description=_optional_text,
    application=st.none() | st.builds(Application, xml_text, _optional_text),
    annotations=st.lists(xml_text, max_size=2),
    timestamp=_optional_text,
)


def models() -> st.SearchStrategy[AssociationModel]:
    """A Hypothesis strategy for small models that can be written, transactional ones and tables alike.

    They have awkward names, extreme floats, empty sides and optional parts. Each number is in its range, but
    the numbers need not agree with each other, so `validate` may fail them.

    >>> from hypothesis import given, settings
    >>> from pmml_assoc import read, to_bytes
    >>> @settings(max_examples=3, database=None, deadline=None)
    ... @given(models())
    ... def test_round_trip(model):
    ...     assert read(to_bytes(model)) == model
    >>> test_round_trip()
    """
    return _models()


@st.composite
def _models(draw: st.DrawFn) -> AssociationModel:
    names = draw(st.lists(xml_text, min_size=1, max_size=6, unique=True))
    in_table = draw(st.booleans())
    items = [
        Item(
            name,
            field=f"field {n % 3}" if in_table else None,
            category=name if in_table else None,
            mapped_value=draw(_optional_text),
            weight=draw(st.none() | st.floats(allow_nan=False, allow_infinity=False)),
        )
        for n, name in enumerate(names)
    ]
    members = st.lists(st.sampled_from(items), max_size=4, unique=True)
    itemsets = draw(
        st.lists(st.builds(ItemSet, members, st.none() | proportions), min_size=1, max_size=6, unique=True)
    )
    rule = st.builds(
        AssociationRule,
        st.sampled_from(itemsets),
        st.sampled_from(itemsets),
        proportions,
        proportions,
        st.none() | st.floats(0, allow_infinity=False),
        st.none() | st.floats(-0.25, 0.25),
        st.none() | proportions,
        id=_optional_text,
    )
    return AssociationModel(
        draw(st.lists(rule, max_size=6, unique_by=lambda rule: object() if rule.id is None else rule.id)),
        itemsets=itemsets,
        items=items,
        header=draw(st.just(Header()) | _headers),
        extensions=draw(st.dictionaries(xml_text, xml_text, max_size=1)),
        name=draw(_optional_text),
        number_of_transactions=draw(st.integers(0, 10**12)),
        avg_number_of_items_per_transaction=draw(st.none() | st.floats(0, 1e9)),
        minimum_support=draw(proportions),
        length_limit=draw(st.none() | st.integers(1, 9)),
        is_scorable=draw(st.booleans()),
    )
