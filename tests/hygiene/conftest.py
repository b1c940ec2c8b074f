from tests.policy.conftest import house, mint, thinking, thinking_url

__all__ = ["house", "mint", "thinking", "thinking_url"]
