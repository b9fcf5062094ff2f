"""Generated models and baskets, awkward on purpose."""

from hypothesis import strategies as st

from pmml_assoc import AssociationModel, AssociationRule, Item, ItemSet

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
baskets = st.lists(st.lists(st.sampled_from("abcdef"), max_size=7), min_size=1, max_size=80)


@st.composite
def models(draw):
    names = draw(st.lists(xml_text, min_size=1, max_size=6, unique=True))
    in_table = draw(st.booleans())
    items = [
        Item(
            name,
            field=f"field {n % 3}" if in_table else None,
            category=name if in_table else None,
            mapped_value=draw(st.none() | xml_text),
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
        id=st.none() | xml_text,
    )
    return AssociationModel(
        draw(st.lists(rule, max_size=6, unique_by=lambda rule: object() if rule.id is None else rule.id)),
        itemsets=itemsets,
        items=items,
        name=draw(st.none() | xml_text),
        number_of_transactions=draw(st.integers(0, 10**12)),
        avg_number_of_items_per_transaction=draw(st.none() | st.floats(0, 1e9)),
        minimum_support=draw(proportions),
        length_limit=draw(st.none() | st.integers(1, 9)),
        is_scorable=draw(st.booleans()),
    )
