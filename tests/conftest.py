import os
import shutil

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from cuelag import Tree, learn
from cuelag.services.config import Config
from cuelag.services.site import Site
from support import servers, steps, texts

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


def pytest_itemcollected(item):
    database = item.callspec.params.get("database_url") if hasattr(item, "callspec") else None
    if database == "postgresql" or {"postgres", "redis_url"} & set(item.fixturenames):
        item.add_marker("service")
    if database == "postgresql" or "chromium" in item.fixturenames:
        item.add_marker("slow")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = (
            "failed",
            f"Nothing may be skipped in CI: {report.longrepr}",
        )
    return report


@pytest.fixture(scope="session", autouse=True)
def _away_from_real_data(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("CUELAG_")]:
            patch.delenv(name)
        patch.setenv("CUELAG_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def postgres():
    if not servers.postgres_folder():
        pytest.skip("PostgreSQL is not installed")
    cluster = servers.Postgres()
    yield cluster
    cluster.close()


@pytest.fixture
def redis_url():
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    with servers.redis_server() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/test.sqlite"
    else:
        cluster = request.getfixturevalue("postgres")
        yield (url := cluster.new_database())
        cluster.drop_database(url)


@pytest.fixture
def site(database_url):
    made = Site(Config(database_url=database_url))
    yield made
    made.database.engine.dispose()


@pytest.fixture
def stocked(site):
    steps.stock(site)
    return site


@pytest.fixture(scope="session")
def learned():
    return learn(texts.references(), Tree.preset("us-2013"))
