# The public names, for type checkers and for the lazy loader alike.

from .checks.audit import verify as verify
from .checks.differences import diff as diff
from .checks.validation import validate as validate
from .data.transactions import Transactions as Transactions
from .findings import DataError as DataError
from .findings import FileError as FileError
from .findings import Finding as Finding
from .findings import ModelError as ModelError
from .findings import PmmlAssocError as PmmlAssocError
from .findings import Report as Report
from .findings import UsageError as UsageError
from .interop.conversion import write_rules as write_rules
from .interop.importing import from_rules as from_rules
from .interop.transactions import read_transactions as read_transactions
from .mining.miner import mine as mine
from .model import AssociationModel as AssociationModel
from .model import AssociationRule as AssociationRule
from .model import Field as Field
from .model import Item as Item
from .model import ItemSet as ItemSet
from .model import OutputField as OutputField
from .page.rendering import write_html as write_html
from .pmml.reader import read as read
from .pmml.writer import to_bytes as to_bytes
from .pmml.writer import write as write
from .scoring.assessment import assess as assess
from .scoring.assessment import itemset_leverage as itemset_leverage
from .scoring.assessment import prune as prune
from .scoring.exporting import with_outputs as with_outputs
from .scoring.exporting import with_verification as with_verification
from .scoring.filling import fill as fill
from .scoring.outputs import OutputEvaluator as OutputEvaluator
from .scoring.recommending import ItemRecommender as ItemRecommender
from .scoring.recommending import Recommender as Recommender
from .scoring.recommending import Suggestion as Suggestion

__version__: str
