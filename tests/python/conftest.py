import pytest
import stillframe as sf


@pytest.fixture(scope="session")
def renderer():
    return sf.Renderer(samples=1)


@pytest.fixture
def scene():
    return sf.Scene()
