import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from pmml_assoc.cli import main
from pmml_assoc.runtime import jit
from tests import peers
from tests.support import CORPUS, need

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of third-party models, data and official schemas."""
    need(CORPUS.is_dir(), "the third-party corpus (set PMML_ASSOC_CORPUS)")
    return CORPUS


@pytest.fixture
def run():
    """Runs the command. A traceback fails the test."""
    return lambda *args, input=None: CliRunner().invoke(
        main, list(map(str, args)), input, catch_exceptions=False
    )


@pytest.fixture(scope="session")
def jpmml():
    return peers.Jpmml()


@pytest.fixture(scope="session")
def pmml4s():
    return peers.Pmml4s()


@pytest.fixture(scope="session")
def arules():
    return peers.Arules()


@pytest.fixture(params=["interpreted", "compiled"])
def both_ways(request):
    """Runs a test with every kernel as plain Python, and again with every kernel compiled."""
    with jit.force(compiled=request.param == "compiled"):
        yield
