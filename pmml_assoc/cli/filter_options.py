"""The options that choose some of a model's rules. The command gets `filters`, the keywords for `select`."""

import click

from .options import collected_in, share_or_count, together

_option = collected_in("filters")
filter_options = together(
    _option(
        "--min-support",
        type=share_or_count,
        metavar="S",
        help="Keep rules with this share (0.01 or 1%) or number (25) of transactions.",
    ),
    _option(
        "--min-confidence", type=share_or_count, metavar="C", help="Keep rules from this up: 0.6 or 60%."
    ),
    _option("--min-lift", type=float, metavar="L", help="Keep rules with at least this lift."),
    _option("--min-leverage", type=float, metavar="L", help="Keep rules with at least this leverage."),
    _option("--min-affinity", type=float, metavar="A", help="Keep rules with at least this affinity."),
    _option("--max-length", type=click.IntRange(min=1), metavar="L", help="Keep rules of up to L items."),
    _option("--containing", multiple=True, metavar="ITEM", help="Keep rules that have this item."),
    _option("--antecedent", multiple=True, metavar="ITEM", help="Keep rules that have it on the left."),
    _option("--consequent", multiple=True, metavar="ITEM", help="Keep rules that have it on the right."),
    _option("--exclude", multiple=True, metavar="ITEM", help="Drop rules that have this item."),
)
