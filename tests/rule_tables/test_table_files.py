import pytest

from pmml_assoc import AssociationRule, ModelError, from_rules


def table(left, right, encoding):
    return f"lhs,rhs,support,confidence\n{left},{right},0.1,0.5\n".encode(encoding)


@pytest.mark.parametrize(
    ("left", "right", "encoding"), [("хлеб", "сыр", "cp1251"), ("ψωμί", "γάλα", "cp1253")]
)
def test_another_alphabet_is_not_taken_for_western_text(left, right, encoding):
    content = table(left, right, encoding)
    with pytest.raises(ModelError, match="give encoding"):
        from_rules(content, number_of_transactions=10)
    model = from_rules(content, number_of_transactions=10, encoding=encoding)
    assert list(model.rules) == [AssociationRule([left], [right], 0.1, 0.5)]


def test_western_text_needs_no_encoding():
    model = from_rules(table("crème", "pâté", "cp1252"), number_of_transactions=10)
    assert list(model.rules) == [AssociationRule(["crème"], ["pâté"], 0.1, 0.5)]
