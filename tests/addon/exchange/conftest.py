import pytest


@pytest.fixture
def wire(engine, dial):
    return dial(engine)
