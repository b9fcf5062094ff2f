"""Reading transactions for a model that may itself still be a file."""

from collections.abc import Sequence

from ..pmml.reading.document import ModelLike, as_model
from .loading import Data, as_transactions
from .transactions import Transactions


def read_transactions(
    source: Data,
    *,
    model: ModelLike | None = None,
    layout: str | None = None,
    id_column: str | Sequence[str] | None = None,
    item_column: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Transactions:
    """Transactions from CSV, TSV, FIMI, Parquet, JSON Lines or xlsx: a file, a glob or a folder.

    The layout ("long", "baskets" or "table") and the columns follow from the model, or else from the data.
    Where they do not, a DataError names the option that settles them.
    """
    model = None if model is None else as_model(model)
    columns = {"id_column": id_column, "item_column": item_column}
    return as_transactions(source, model, layout=layout, separator=separator, encoding=encoding, **columns)
