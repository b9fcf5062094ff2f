import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pmml_assoc.counting.kernels import transpose
from pmml_assoc.int_sets import IntSets
from pmml_assoc.runtime.jit import force, sized


@given(st.lists(st.sets(st.integers(0, 9)).map(list)), st.permutations(range(10)), st.integers(0, 10))
def test_the_two_forms_of_transpose_are_equal(rows, order, width):
    sets = IntSets.of(rows)
    codes = np.array([code if code < width else -1 for code in order], np.int32)
    expected = [
        [number for number, row in enumerate(rows) if order.index(code) in row] for code in range(width)
    ]
    for compiled in (False, True):
        with force(compiled):
            offsets, members = sized(transpose, 1)((sets.offsets, sets.members), codes, width)
        assert IntSets(offsets, members).tolist() == expected
        assert (offsets.dtype, members.dtype) == (np.int64, np.int32)
