import pytest

from lscd_site.modeling.engine.cache import Cache


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    import torch

    from tests.modeling import tiny

    torch.set_num_threads(1)
    return tiny.build_model(tmp_path_factory.mktemp("model"))


@pytest.fixture
def store(tmp_path):
    return Cache(tmp_path / "vectors.sqlite3")
