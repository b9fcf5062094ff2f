"""A program that forks for each of many calls, and prints as JSON how each ended.

Its argument says what it does before it forks.
"""

import inspect
import io
import json
import os
import pickle
import signal
import sys
from functools import partial

import pmml_assoc
from tests.support import FIXTURES

SHOP, SALES = FIXTURES / "shop.pmml", FIXTURES / "sales.csv"
BASKETS = [["bread", "butter"], ["jam", "bread"], ["tea"]] * 4
NAMES = sorted(set(pmml_assoc.__all__) - {"testing"})
OUTCOMES = {0: "works", 1: "fails", 2: "refused", -signal.SIGALRM: "hangs"}


def outcome(call):
    if child := os.fork():
        return OUTCOMES[os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])]
    signal.alarm(int(os.environ.get("PATIENCE", 30)))
    status = 1
    try:
        result = call()
        if inspect.isgenerator(result):
            list(result)
        status = 0
    except Exception as error:
        status = 2 if "get_context('spawn')" in str(error) else 1
        print(repr(error), file=sys.stderr)
    finally:
        os._exit(status)


def public_calls(owner, names, arguments):
    """A call of each function or method, with an argument for each parameter that needs one."""
    for name in names:
        function = getattr(owner, name)
        if inspect.isroutine(function) and not name.startswith("_"):
            parameters = inspect.signature(function).parameters.values()
            needed = [p for p in parameters if p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD]
            yield name, partial(function, *(arguments[parameter.name] for parameter in needed))


def same_answers(score, other):
    expected = score(["jam", "butter"])

    def check():
        assert other()(["jam", "butter"]) == expected

    return check


def after_building():
    import numpy as np
    import polars as pl

    model, data = pmml_assoc.read(SHOP), pmml_assoc.read_transactions(SALES)
    arguments = dict.fromkeys(["model", "old", "new", "other"], model)
    arguments |= {"source": SHOP, "data": data, "target": io.BytesIO(), "baskets": BASKETS, "basket": ["jam"]}
    arguments |= {"frame": pl.DataFrame({"items": BASKETS}), "matrix": np.eye(3)}
    arguments |= {"rules": [(["jam"], ["bread"])], "rows": [0], "measure": "support", "value": ["tea"]}
    arguments |= {"owner": model.items[0], "items": ["jam"], "name": "colour"}
    calls = dict(public_calls(pmml_assoc, NAMES, arguments))
    calls |= {
        "read_transactions": partial(pmml_assoc.read_transactions, SALES),
        "AssociationModel": lambda: pmml_assoc.AssociationModel([model.rules[0]]),
        "one rule": lambda: (model.rules[0], len(model.rules), repr(model)),
        "all rules": lambda: list(model.rules),
        "model text": lambda: str(model),
        "model equality": partial(model.__eq__, pmml_assoc.read(SHOP)),
        "all baskets": lambda: (list(data), data[0], data[1:], repr(data)),
    }
    owners = [model, data]
    for kind in (pmml_assoc.Recommender, pmml_assoc.ItemRecommender, pmml_assoc.OutputEvaluator):
        owners.append(scorer := kind(model))
        method = "evaluate" if kind is pmml_assoc.OutputEvaluator else "recommend"
        copy = partial(
            lambda scorer, method: getattr(pickle.loads(pickle.dumps(scorer)), method), scorer, method
        )
        calls[kind.__name__] = partial(kind, model)
        calls[f"{kind.__name__} pickled"] = same_answers(getattr(kind(model), method), copy)
    for owner in owners:
        methods = public_calls(owner, dir(owner), arguments)
        calls |= {f"{type(owner).__name__}.{name}": call for name, call in methods}
    calls["AssociationModel.from_dict"] = partial(model.from_dict, model.to_dict())
    return calls


def whole_job():
    return pmml_assoc.Recommender(pmml_assoc.mine(SALES)).recommend_all(SALES)


def after_importing():
    for name in NAMES:
        getattr(pmml_assoc, name)
    return {"whole job": whole_job}


def after_using_polars():
    import polars as pl

    pl.read_csv(SALES).group_by("product").len()
    return {"whole job": whole_job}


if __name__ == "__main__":
    print(json.dumps({name: outcome(call) for name, call in globals()[sys.argv[1]]().items()}))
