from .explanations import why_unequal as why_unequal
from .strategies import models as models
