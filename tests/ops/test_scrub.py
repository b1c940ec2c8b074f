from graphmem.ops.database.swapping import finish_swap, scrubbed_data


def test_a_home_with_no_graph_is_refused(graphmem):
    result = graphmem("scrub")
    assert (result.exit_code, "There is no graph" in result.output) == (1, True)


def test_a_swap_that_was_cut_short_is_finished(tmp_path):
    data = tmp_path / "neo4j" / "data"
    for folder, name in ((data, "half deleted"), (scrubbed_data(tmp_path), "whole")):
        (folder / name).mkdir(parents=True)
    for _ in range(2):
        finish_swap(tmp_path)
    assert [path.name for path in data.iterdir()] == ["whole"]
