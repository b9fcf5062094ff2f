from tests.support import FIXTURES

SHOP, VENDOR = FIXTURES / "shop.pmml", FIXTURES / "vendor.pmml"


def test_the_exit_status_says_whether_the_models_differ(run):
    assert run("diff", SHOP, "-", input=SHOP.read_bytes()).exit_code == 0
    assert run("diff", SHOP, VENDOR).exit_code == 1
