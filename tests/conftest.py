import os
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import axelrod_ewa as ewa
from axelrod_ewa.runs.importing import quick_axelrod_import

os.environ["MPLBACKEND"] = "Agg"
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config):
    quick_import = quick_axelrod_import()
    quick_import.__enter__()
    config.add_cleanup(lambda: quick_import.__exit__(None, None, None))


@pytest.fixture(scope="session", autouse=True)
def private_table_cache(tmp_path_factory):
    os.environ["AXELROD_EWA_CACHE"] = str(tmp_path_factory.mktemp("tables"))


@pytest.fixture(scope="session")
def shared():
    """Outside data and reference figures, which live beside the project and never in it."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the outside data is not beside the project")
    return folder


@pytest.fixture(scope="session")
def class_names():
    """The name of every class in the package, as often as it is defined."""
    sources = (file.read_text("utf-8") for file in Path(ewa.__file__).parent.rglob("*.py"))
    return [name for source in sources for name in re.findall(r"^class (\w+)", source, re.M)]


@pytest.fixture(scope="session")
def private_classes(class_names):
    return set(class_names) - set(ewa.__all__)
