"""Random table models, over types, treatments and expressions, each with rows to score."""

import random
from dataclasses import dataclass

from pmml_assoc import (
    Apply,
    AssociationModel,
    AssociationRule,
    Bin,
    Constant,
    DataError,
    Discretize,
    Field,
    FieldRef,
    Interval,
    Item,
    MapValues,
    NormContinuous,
    NormDiscrete,
    OutputField,
)

WORDS = ["red", "Red", "green", "blue", "7"]
WHOLE = ["-2", "0", "1", "2", "3", "4", "6"]
DECIMALS = ["-1.5", "0", "0.1", "0.5", "1", "2", "2.5", "4"]
VALUES = {
    "string": WORDS,
    "integer": WHOLE,
    "double": DECIMALS,
    "float": DECIMALS,
    "boolean": ["true", "false"],
}
ODD_SPELLINGS = {
    "string": ["007", "moon"],
    "integer": ["003", "2.0", "+1", "2.5", "abc", "99"],
    "double": ["2.50", "1e0", "-0", ".5", "abc", "99"],
    "float": ["2.50", "1e-1", "0.10000000001", "abc", "99"],
    "boolean": ["TRUE", "1", "0", "abc"],
}
RESULTS = {
    "string": [
        *WORDS,
        "RED",
        "GREEN",
        "low",
        "mid",
        "high",
        *(f"{v}!" for v in [*WORDS, *WHOLE, "2.0", "0.1"]),
    ],
    "integer": [str(n) for n in range(-6, 13)],
    "double": [*(str(n / 4) for n in range(-8, 25)), "0.1", "0.2", "1.1"],
    "boolean": ["true", "false"],
}
SEEDS = range(320)
ROWS = 20
DEPTH = 2
NUMERIC = ("integer", "double", "float")
CLOSURES = ["closedOpen", "openClosed", "closedClosed", "openOpen"]
RULE_IDS = OutputField("ids", feature="entityId", algorithm="recommendation", rank=0, is_multi_valued=True)


@dataclass
class Case:
    fields: list
    items: list
    rows: list


def model_of(fields, items):
    """A rule for each item, which fires just when a row has that item, and has its name as an id."""
    rules = [AssociationRule([item], [items[0]], 0.5, 0.5, id=item.value) for item in items]
    return AssociationModel(rules, fields=fields, outputs=[RULE_IDS], number_of_transactions=2)


def ids_for_one(recommender, row):
    """The ids of the rules that fire, or None if the row is refused."""
    try:
        return {rule.id for rule in recommender.recommend(row)}
    except DataError:
        return None


def ids_by_row(table, rows):
    ids = [set() for _ in range(rows)]
    for transaction, rule_id in table.select("transaction", "rule_id").rows():
        ids[int(transaction) - 1].add(rule_id)
    return ids


def optype_of(data_type):
    return "continuous" if data_type in NUMERIC else "categorical"


class Generator:
    """It stays clear of the differences that docs/fields.md lists, but for the rows that JPMML rejects."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.prefix = f"m{seed}"
        self.fields = []

    def case(self, rows):
        types = ["string", self.pick(NUMERIC), self.pick(list(VALUES))]
        inputs = self.fields = [self.input_field(f"{self.prefix}x{n}", kind) for n, kind in enumerate(types)]
        for number in range(3):
            data_type = self.pick(list(RESULTS))
            expression = self.expression(data_type, DEPTH)
            name, optype = f"{self.prefix}d{number}", optype_of(data_type)
            self.fields = [
                *self.fields,
                Field(name, optype=optype, data_type=data_type, expression=expression),
            ]
        with_items = [
            field for field in self.fields if field.derived or field is inputs[0] or self.chance(0.6)
        ]
        items = [item for field in with_items for item in self.items(field)]
        return Case(self.fields, items, [{f.name: self.cell(f) for f in inputs} for _ in range(rows)])

    def pick(self, choices):
        return self.random.choice(choices)

    def chance(self, share):
        return self.random.random() < share

    def maybe(self, choices, share=0.4):
        return self.pick(choices) if self.chance(share) else None

    def items(self, field):
        if field.data_type == "boolean" and self.chance(0.5):
            return [Item(field.name)]
        categories = (RESULTS if field.derived else VALUES)[field.data_type]
        return [Item(f"{field.name}={category}") for category in categories]

    def cell(self, field):
        if self.chance(0.05):
            return None
        return self.pick((ODD_SPELLINGS if self.chance(0.1) else VALUES)[field.data_type])

    def input_field(self, name, data_type):
        pool = self.random.sample(VALUES[data_type], len(VALUES[data_type]))
        stated = {"missing_value_replacement": self.maybe(pool)}
        if data_type != "boolean":
            stated["missing_values"] = [self.pick([pool.pop(), "abc"])] if self.chance(0.3) else []
            stated["invalid_values"] = [pool.pop()] if self.chance(0.2) else []
        if data_type in NUMERIC and self.chance(0.6):
            stated |= self.ranges(data_type)
        elif data_type != "boolean" and self.chance(0.4):
            stated["values"] = pool[1:]
        treatment = self.pick(["returnInvalid", "asIs", "asMissing", "asMissing", "asValue", "asValue"])
        if treatment == "asValue":
            stated["invalid_value_replacement"] = self.pick(pool)
        if stated["missing_value_replacement"] is None and self.chance(0.05):
            stated["missing_value_treatment"] = "returnInvalid"
        return Field(
            name,
            optype=optype_of(data_type),
            data_type=data_type,
            invalid_value_treatment=treatment,
            **stated,
        )

    def ranges(self, data_type):
        stated = {}
        if self.chance(0.4):
            stated["intervals"] = [Interval(self.maybe([-2, 0], 0.7), self.pick([4, 6]), self.pick(CLOSURES))]
        if self.chance(0.5):
            stated["outliers"] = self.pick(["asMissingValues", "asExtremeValues"])
            stated["low_value"] = self.pick([0, 1] if data_type == "integer" else [0, 0.1, 0.5])
            stated["high_value"] = self.maybe([2, 3], 0.8)
        return stated

    def field(self, *types):
        return self.pick([field for field in self.fields if field.data_type in types])

    def expression(self, data_type, depth):
        """One whose results are of this type."""
        makers = [self.discretize, self.map_values, self.leaf]
        if data_type == "double":
            makers += [self.norm_discrete, self.norm_continuous]
        if depth:
            own = {"string": self.text, "boolean": self.condition}.get(data_type, self.arithmetic)
            makers += [self.choice, own, own, own]
        return self.pick(makers)(data_type, depth - 1)

    def leaf(self, data_type, depth):
        types = NUMERIC if data_type == "double" else [data_type]
        # JPMML's `if` passes on that a value was invalid, although the field took it as it is.
        fields = [f for f in self.fields if f.data_type in types and f.invalid_value_treatment != "asIs"]
        if not fields or self.chance(0.25):
            return self.constant(data_type)
        field = self.pick(fields)
        return FieldRef(field.name, map_missing_to=self.stand_in(field.data_type, depth))

    def stand_in(self, data_type, depth):
        """To JPMML, what stands in for a missing value is text until a DerivedField gives it a type."""
        return self.maybe(VALUES[data_type]) if data_type == "string" or depth == DEPTH - 1 else None

    def constant(self, data_type):
        return Constant(self.pick(VALUES[data_type]), data_type)

    def defaults(self, data_type):
        return {name: self.maybe(VALUES[data_type]) for name in ("default_value", "map_missing_to")}

    def discretize(self, data_type, depth):
        cuts = [None, *sorted(self.random.sample([-1.5, 0, 0.1, 1, 2, 2.5, 4], 3)), None]
        bins = [
            Bin(self.pick(VALUES[data_type]), Interval(cuts[n], cuts[n + 1], self.pick(CLOSURES)))
            for n in range(4)
            if n == 1 or self.chance(0.8)
        ]
        return Discretize(self.field(*NUMERIC).name, bins, data_type=data_type, **self.defaults(data_type))

    def map_values(self, data_type, depth):
        fields = self.random.sample(self.fields, self.pick([1, 1, 2]))
        keys = sorted({tuple(self.pick(VALUES[field.data_type]) for field in fields) for _ in range(8)})
        rows = [(*key, self.pick(VALUES[data_type])) for key in keys]
        return MapValues(
            [field.name for field in fields], rows, data_type=data_type, **self.defaults(data_type)
        )

    def norm_discrete(self, data_type, depth):
        field = self.pick(self.fields)
        return NormDiscrete(field.name, self.pick(VALUES[field.data_type]), map_missing_to=self.maybe([0, 2]))

    def norm_continuous(self, data_type, depth):
        return NormContinuous(
            self.field(*NUMERIC).name,
            [(0, 0), (1, 2), (3, 3)][: self.pick([2, 3])],
            outliers=self.pick(["asIs", "asMissingValues", "asExtremeValues"]),
            map_missing_to=self.maybe([0, 2]),
        )

    def call(self, function, arguments, data_type, depth):
        return Apply(
            function,
            arguments,
            map_missing_to=self.stand_in(data_type, depth),
            default_value=self.stand_in(data_type, depth),
            invalid_value_treatment=self.pick(["returnInvalid", "asMissing"]),
        )

    def choice(self, data_type, depth):
        branches = [self.expression(data_type, depth) for _ in range(self.pick([1, 2, 2]))]
        return self.call("if", [self.condition("boolean", depth - 1), *branches], data_type, depth)

    def arithmetic(self, data_type, depth):
        function = self.pick(["+", "-", "*", "/", "/", "min", "max", "abs", "floor", "ceil"])
        count = 1 if function in ("abs", "floor", "ceil") else 2
        return self.call(
            function, [self.expression(data_type, depth) for _ in range(count)], data_type, depth
        )

    def text(self, data_type, depth):
        function = self.pick(["lowercase", "uppercase", "trimBlanks", "concat"])
        if function == "concat":
            return self.call(
                function, [FieldRef(self.pick(self.fields).name), Constant("!", "string")], "string", depth
            )
        padded = function == "trimBlanks" and self.chance(0.5)
        return self.call(
            function,
            [Constant(" red ", "string") if padded else self.expression("string", depth)],
            "string",
            depth,
        )

    def condition(self, data_type, depth):
        kind = self.pick(["string", "integer", "double"])
        comparisons = ["lessThan", "lessOrEqual", "greaterThan", "greaterOrEqual"] if kind != "string" else []
        logic = ["and", "or", "not"] if depth > 0 else []
        function = self.pick(
            ["equal", "notEqual", "isIn", "isNotIn", "isMissing", "isNotMissing", *comparisons, *logic]
        )
        if function in logic:
            arguments = [self.condition("boolean", depth - 1) for _ in range(1 if function == "not" else 2)]
        else:
            constants = 0 if "Missing" in function else 3 if function.endswith("In") else 1
            # JPMML orders only continuous values, which the results of bins and tables are not.
            value = self.leaf(kind, 0) if function in comparisons else self.expression(kind, max(depth, 0))
            arguments = [value, *(self.constant(kind) for _ in range(constants))]
        return self.call(function, arguments, "boolean", depth)
