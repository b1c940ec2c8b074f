import pytest

from tests.api.conftest import mint, thinking, thinking_url
from tests.policy.support import House

__all__ = ["mint", "thinking", "thinking_url"]


@pytest.fixture
async def house(thinking, engine, workspace):
    made = House(thinking, engine, workspace)
    await made.open("quiet")
    return made
