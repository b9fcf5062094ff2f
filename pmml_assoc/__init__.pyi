# The public names, for type checkers and for the lazy loader alike.

from .auditing.filling import fill as fill
from .auditing.verification import verify as verify
from .data.options import ReadingOptions as ReadingOptions
from .data.transactions import Transactions as Transactions
from .data.transactions import read_transactions as read_transactions
from .differences.report import Differences as Differences
from .differences.report import diff as diff
from .errors import DataError as DataError
from .errors import FileError as FileError
from .errors import ModelError as ModelError
from .errors import PmmlAssocError as PmmlAssocError
from .errors import UsageError as UsageError
from .evaluation.evaluator import evaluate as evaluate
from .evaluation.intervals import Estimate as Estimate
from .evaluation.result import Evaluation as Evaluation
from .evaluation.trials import Comparison as Comparison
from .findings import Finding as Finding
from .html_report.rendering import write_html as write_html
from .measures import FurtherMeasure as FurtherMeasure
from .mining.miner import mine as mine
from .model import AssociationModel as AssociationModel
from .model import AssociationRule as AssociationRule
from .model import Field as Field
from .model import Item as Item
from .model import ItemSet as ItemSet
from .model import OutputField as OutputField
from .model.extensions import extension_values as extension_values
from .pmml.reading.document import read as read
from .pmml.writing.document import to_bytes as to_bytes
from .pmml.writing.document import write as write
from .recommending.output_fields import OutputEvaluator as OutputEvaluator
from .recommending.recommenders import ItemRecommender as ItemRecommender
from .recommending.recommenders import Recommender as Recommender
from .recommending.recommenders import Suggestion as Suggestion
from .recommending.sample_records import with_verification as with_verification
from .recommending.with_outputs import with_outputs as with_outputs
from .reports import Report as Report
from .rule_tables.importing import from_rules as from_rules
from .rule_tables.writing import write_rules as write_rules
from .significance.assessment import assess as assess
from .significance.assessment import itemset_leverage as itemset_leverage
from .significance.assessment import prune as prune
from .validation.validator import validate as validate

__version__: str
