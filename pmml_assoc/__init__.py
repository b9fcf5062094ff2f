"""Association rules in PMML: read, validate, verify, mine, apply and write them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .checks.audit import verify
    from .checks.differences import diff
    from .checks.validation import validate
    from .data.loading import read_transactions
    from .data.transactions import Transactions
    from .findings import DataError, FileError, Finding, ModelError, PmmlAssocError, Report, UsageError
    from .interop.conversion import write_rules
    from .interop.importing import from_rules
    from .mining.miner import mine
    from .model import AssociationModel, AssociationRule, Field, Item, ItemSet, OutputField
    from .page.rendering import write_html
    from .pmml.reader import read
    from .pmml.writer import to_bytes, write
    from .scoring.assessment import assess, itemset_leverage, prune
    from .scoring.exporting import with_outputs, with_verification
    from .scoring.filling import fill
    from .scoring.outputs import OutputEvaluator
    from .scoring.recommending import ItemRecommender, Recommender, Suggestion

__version__ = "0.1.0"

# Each name is imported on first use, so that `pmml-assoc --help` loads no table engine.
_HOMES = {
    "AssociationModel": "model",
    "AssociationRule": "model",
    "DataError": "findings",
    "Field": "model",
    "Finding": "findings",
    "Item": "model",
    "ItemSet": "model",
    "ModelError": "findings",
    "OutputField": "model",
    "PmmlAssocError": "findings",
    "Report": "findings",
    "Transactions": "data.transactions",
    "UsageError": "findings",
    "diff": "checks.differences",
    "FileError": "findings",
    "fill": "scoring.filling",
    "from_rules": "interop.importing",
    "write_rules": "interop.conversion",
    "validate": "checks.validation",
    "verify": "checks.audit",
    "assess": "scoring.assessment",
    "itemset_leverage": "scoring.assessment",
    "mine": "mining.miner",
    "prune": "scoring.assessment",
    "read": "pmml.reader",
    "read_transactions": "data.loading",
    "to_bytes": "pmml.writer",
    "write": "pmml.writer",
    "write_html": "page.rendering",
    "ItemRecommender": "scoring.recommending",
    "Recommender": "scoring.recommending",
    "Suggestion": "scoring.recommending",
    "OutputEvaluator": "scoring.outputs",
    "with_outputs": "scoring.exporting",
    "with_verification": "scoring.exporting",
}
__all__ = [
    "AssociationModel",
    "AssociationRule",
    "DataError",
    "Field",
    "FileError",
    "Finding",
    "Item",
    "ItemRecommender",
    "ItemSet",
    "ModelError",
    "OutputEvaluator",
    "OutputField",
    "PmmlAssocError",
    "Recommender",
    "Report",
    "Suggestion",
    "Transactions",
    "UsageError",
    "assess",
    "diff",
    "fill",
    "from_rules",
    "itemset_leverage",
    "mine",
    "prune",
    "read",
    "read_transactions",
    "to_bytes",
    "validate",
    "verify",
    "with_outputs",
    "with_verification",
    "write",
    "write_html",
    "write_rules",
]


def __dir__() -> list[str]:
    return __all__


def _load(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


if not TYPE_CHECKING:  # a type checker would otherwise accept every misspelt name
    __getattr__ = _load
