import numpy as np
import pytest

from pmml_assoc.measures import measure


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("support", 0.05),
        ("confidence", 0.25),
        ("lift", 2.5),
        ("leverage", 0.03),
        ("leverage_count", 30),
        ("affinity", 0.2),
        ("coverage", 0.2),
    ],
)
def test_worked_rule(name, expected):
    assert measure(name, np.array([50]), np.array([200]), np.array([100]), 1000).tolist() == [expected]


def test_nothing_is_made_up_for_sides_that_never_occur():
    zero = np.array([0])
    assert np.isnan(
        [measure(name, zero, zero, zero, 10) for name in ("confidence", "lift", "affinity")]
    ).all()
