from types import SimpleNamespace

import pytest

from graphmem.ops.database.java import Java


@pytest.mark.parametrize(
    ("gigabytes", "chosen", "heap"), [(2, None, "1024m"), (16, None, "4096m"), (16, "2g", "2g")]
)
def test_the_heap_may_grow_with_the_machine(tmp_path, monkeypatch, gigabytes, chosen, heap):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=gigabytes * 2**30))
    assert f"-Xmx{heap}" in Java(tmp_path, tmp_path, False).server_command(chosen, [])
