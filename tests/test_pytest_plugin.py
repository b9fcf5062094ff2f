import pytest

from tests.support import FIXTURES, ROOT

pytest_plugins = ["pytester"]


@pytest.fixture
def run_tests(pytester, monkeypatch):
    """Runs a test file in a new process, with no plugin but ours."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")

    def run(source):
        pytester.makepyfile(source)
        return pytester.runpytest_subprocess("-p", "pytest_pmml_assoc")

    return run


def test_failures_say_what_differs_and_what_was_found(run_tests):
    result = run_tests(f"""
        from pmml_assoc import AssociationModel, AssociationRule, read, verify

        def model(support):
            return AssociationModel([AssociationRule(["a"], ["b"], support, 1)], minimum_support=0.1)

        def test_last_digit():
            assert model(0.3) == model(0.1 + 0.2)

        def test_verify():
            assert verify({str(FIXTURES / "shop.pmml")!r}, [["tea", "jam", "bread", "milk"]] * 3)

        def test_a_report_that_is_not_asserted():
            report = verify({str(FIXTURES / "shop.pmml")!r}, [["tea", "jam", "bread", "milk"]] * 3)
            assert 1 == 2
    """)
    result.assert_outcomes(failed=3)
    result.stdout.fnmatch_lines(
        [
            "E * rule 1 {a} -> {b}: support: 0.3 != 0.30000000000000004",
            "*_ test_verify _*",
            "E * error[[]*",
            "*_ test_a_report_that_is_not_asserted _*",
        ]
    )
    failures, _, _summary = result.stdout.str().partition("short test summary")
    assert "error[" not in failures.split("_ test_a_report_that_is_not_asserted _")[1]


def test_a_run_that_never_meets_our_types_imports_none_of_the_library(run_tests):
    result = run_tests("""
        import sys

        def test_fails():
            assert [1] == [2]

        def test_nothing_was_imported():
            assert not {"pmml_assoc", "numpy", "polars", "lazy_loader"} & sys.modules.keys()
    """)
    result.assert_outcomes(failed=1, passed=1)
    result.stdout.fnmatch_lines(["E *At index 0 diff: 1 != 2"])


def test_lists_of_models_are_explained_too(run_tests):
    result = run_tests("""
        from pmml_assoc import AssociationModel, AssociationRule

        def model(support):
            return AssociationModel([AssociationRule(["a"], ["b"], support, 1)])

        def test_lists():
            assert [model(0.5), model(0.3)] == [model(0.5), model(0.1 + 0.2)]
    """)
    result.stdout.fnmatch_lines(["E * at index 1: rule 1 {a} -> {b}: support: 0.3 != 0.30000000000000004"])
