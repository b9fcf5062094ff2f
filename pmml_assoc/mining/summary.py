"""The note that says what was mined."""

from __future__ import annotations

from ..data.coded_transactions import CodedTransactions
from ..finding_codes.mining import MINED, NOTHING_MINED
from ..findings import Finding
from ..wording import listed, plural
from .served import Served
from .settings import MiningSettings


def mined_note(
    data: CodedTransactions, settings: MiningSettings, count: int, served: Served | None
) -> Finding:
    message = _message(data, settings, count)
    if served is None:
        return MINED.with_hint(None).finding(message)
    if served.baskets < len(data):
        among = f"a random sample of {served.baskets:,} transactions"
    else:
        among = "the transactions"
    share = served.served / served.baskets
    message += f". The rules have something to suggest for {share:.1%} of {among}"
    return MINED.finding(message, served=share, served_among=served.baskets)


def nothing_mined_note(data: CodedTransactions, settings: MiningSettings, advice: str | None) -> Finding:
    return NOTHING_MINED.with_hint(advice).finding(_message(data, settings, 0), kept=0)


def _message(data: CodedTransactions, settings: MiningSettings, count: int) -> str:
    source = f"{plural(len(data), 'transaction')} of {plural(len(data.items), 'item')} ({data.description})"
    return f"mined {plural(count, settings.noun)} from {source}. Looked for {_wanted(settings, len(data))}"


def _wanted(settings: MiningSettings, n: int) -> str:
    """The settings in words, as in "rules in at least 99 transactions, with confidence at least 0.5"."""
    subject = f"{settings.noun}s"
    if settings.top:
        subject = f"the {plural(settings.top, f'best {settings.noun}')} by {settings.rank_by}"
    if settings.min_support:
        subject += f" in at least {plural(settings.min_count(n), 'transaction')}"
    clauses = [subject]
    if settings.min_length > 1:
        clauses.append(f"of at least {settings.min_length} items")
    if settings.min_confidence:
        clauses.append(f"with confidence at least {float(settings.min_confidence):g}")
    if settings.min_lift:
        clauses.append(f"with lift at least {float(settings.min_lift):g}")
    if settings.drop:
        clauses.append(f"after dropping {listed(sorted(settings.drop))} ones")
    return ", ".join(clauses)
