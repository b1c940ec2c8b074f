import pytest


@pytest.fixture
def model(engine):
    return engine.models.answerer
