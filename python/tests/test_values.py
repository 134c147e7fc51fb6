"""Python's own values, in and out."""

import math
import pickle

import deosil
import geopandas
import gerrychain
import networkx
import numpy
import pandas
import pytest
import shapely
from deosil import codes, dice, regions, twisty


def test_permutations_and_states_may_be_arrays():
    moves = numpy.array([[1, 2, 3, 0], [1, 0, 2, 3]])
    puzzle = pickle.loads(pickle.dumps(twisty.Puzzle.from_permutations(moves)))
    assert twisty.apply(puzzle, ["A", "B"]).state == list(moves[0][moves[1]])
    results = twisty.solve(puzzle, numpy.array([[0, 1, 2, 3], [1, 0, 2, 3]]))
    assert [result.moves for result in results] == [[], ["B"]]
    for solutions in (results, [[], "B"]):
        assert all(check.valid for check in twisty.check(puzzle, [range(4), moves[1]], solutions=solutions))
    assert all(result.svg().startswith("<svg") for result in results)
    assert twisty.solve(puzzle, []) == []


def test_pieces_with_one_label_are_alike():
    beads = twisty.Puzzle.from_permutations({"shift": [1, 2, 3, 0]}, goal=["red", "blue", "red", "blue"])
    assert (twisty.info(beads).states, twisty.apply(beads, "shift").state) == (2, ["blue", "red", "blue", "red"])


def test_a_count_may_have_thousands_of_digits():
    size = 1800
    moves = {"A": [*range(1, size), 0], "B": [1, 0, *range(2, size)]}
    info = twisty.info(twisty.Puzzle.from_permutations(moves))
    assert info.order == math.factorial(size) and "e+5079" in repr(info)


def test_a_list_has_no_heading_and_its_weights_are_exact():
    assert codes.solve("words", answers=["words", "cigar"]).count == 2
    assert codes.solve("words", answers={"leão": 1, "peão": numpy.int64(2)}).candidates == ["peão", "leão"]
    for series in (pandas.Series({"light": 40, "might": 50}), pandas.Series(["might", "night"], index=[5, 3])):
        assert codes.solve("words", answers=series).candidates[0] == "might"
    best = codes.strategy("bulls", pegs=3, answers={"012": 345, "345": 120, "678": 0.5})
    assert best.weighted_total == 345 + 2 * 120 + 3 * 0.5
    assert codes.check(
        "bulls", [row.split(",") for row in best.tree.split()], pegs=3, answers=["012", "345", "678"]
    ).valid
    assert dice.solve(iter(["at", "an", "in"]), faces=2).solutions == [["AI", "NT"]]


def test_nodes_keep_their_own_names():
    graph = networkx.relabel_nodes(networkx.path_graph(4), {0: (0, "a"), 1: 1, 2: "1", 3: frozenset([2])})
    networkx.set_node_attributes(graph, dict(zip(graph, numpy.array([1.5, 1.5, 2, 1]), strict=True)), "size")
    networkx.set_node_attributes(graph, math.nan, "gap")
    result = regions.solve(graph, parts=2, weight="size", pins={(0, "a"): 1})
    assert result.assignment == {(0, "a"): 1, 1: 1, "1": 0, frozenset([2]): 0}
    assert regions.check(graph, result.assignment, parts=2, weight=["size"]).valid
    assert result.parts[0].weight == 3 and result.svg().startswith("<svg")


def test_a_mended_plan_keeps_its_labels():
    plan = {0: 7, 1: 7, 2: 7, 3: 10}
    for graph in (networkx.path_graph(4), gerrychain.Graph.from_networkx(networkx.path_graph(4))):
        mended = regions.solve(graph, from_=plan)
        assert (mended.assignment, mended.moved, mended.names) == ({0: 7, 1: 7, 2: 10, 3: 10}, 1, [7, 10])
    assert regions.solve("4x1", from_={(x, 0): "ab"[x // 3] for x in range(4)}).assignment == [*"aabb"]


def test_a_division_goes_by_its_index_and_not_by_its_order():
    graph, plan = networkx.Graph([(3, 1), (1, 0), (0, 2)]), {0: 2, 1: 1, 2: 2, 3: 1}
    partition = gerrychain.Partition(gerrychain.Graph.from_networkx(graph), plan)
    for given in (pandas.Series(plan), pandas.Series(plan, dtype=float), partition):
        assert regions.check(graph, given) and regions.solve(graph, from_=given).assignment == plan
    assert regions.check(partition.graph, partition.assignment)
    with pytest.raises(deosil.InputError, match="the partition itself"):
        regions.check(graph, partition.assignment)
    assert not regions.check(graph, [1, 1, pandas.NA, pandas.NA])
    frame = geopandas.GeoDataFrame({"part": [*"aabb"]}, geometry=[shapely.box(x, 0, x + 1, 1) for x in range(4)])
    for shuffled in (frame.iloc[[0, 2, 1, 3]], frame.assign(id=[*"wxyz"]).iloc[[0, 2, 1, 3]]):
        assert regions.check(shuffled, frame["part"])
        assert regions.solve(shuffled, parts=2, pins={2: 0}).assignment == [1, 0, 1, 0]


def test_shapes_may_come_one_by_one():
    squares = [shapely.box(x, 0, x + 1, 1) for x in (0, 3, 1, 2)]
    for shapes in (squares, shapely.GeometryCollection(squares)):
        assert regions.solve(shapes, parts=2, pins={0: 0}).assignment == [0, 1, 0, 1]


def test_shards_merge_after_a_journey_between_processes():
    shards = [codes.strategy("mastermind", pegs=3, shard=(index, 2)) for index in (1, 2)]
    [merged] = deosil.merge(pickle.loads(pickle.dumps(shards)))
    assert (merged.status, merged.total) == ("exact", codes.strategy("mastermind", pegs=3).total)
    assert codes.check("mastermind", merged.tree, pegs=3).valid
    [merged] = deosil.merge(twisty.solve("2x2x2", alg="R U F", shard=f"{index}/2") for index in (1, 2))
    assert (merged.status, merged.length) == ("exact", 3)


def test_a_game_is_played_through_input(monkeypatch, capsys):
    typed, prompts = iter(["11", "nonsense", "12"]), []
    monkeypatch.setattr("builtins.input", lambda prompt: prompts.append(prompt) or next(typed))
    game = codes.play("mastermind", pegs=2, secret="12")
    assert (game.won, game.clues, prompts[-1]) == (True, ["11=1,0", "12=2,0"], "Guess 2: ")
    assert "Not taken" in capsys.readouterr().out


def test_a_note_is_a_warning_at_the_callers_line():
    with pytest.warns(deosil.Note, match="taken for a heading") as notes:
        codes.solve("words", answers="word\ncigar\nrebut\n")
    assert notes[0].filename == __file__


def test_text_stays_text_in_a_notebook():
    shown = regions.check(networkx.path_graph(["<b>", "x", "y"]), [0, 1, 0])._repr_html_()
    assert "&lt;b&gt;" in shown and "<b>" not in shown


@pytest.mark.parametrize(
    ("call", "part"),
    [
        (lambda: twisty.solve("cube", alg="R"), "neither a built-in"),
        (lambda: twisty.solve("rings"), "one of positions, alg and state"),
        (lambda: twisty.solve("rings", [1, 2, 3]), "give one state as"),
        (lambda: twisty.solve("rings", ["L", ""]), "position 2"),
        (lambda: twisty.solve("rings", alg="L", enough=3, optimal=True), "cannot be used with"),
        (lambda: twisty.solve("rings", alg="L", metric="slice"), "one of turn, step"),
        (lambda: twisty.solve("rings", alg="L", time=-1), "give a time"),
        (lambda: twisty.solve("rings", alg="L", memory=5), "at least 1MiB"),
        (lambda: twisty.solve("rings", alg="L", threads=0), "from 1"),
        (lambda: twisty.solve("rings", alg="L", progress=True), "function"),
        (lambda: twisty.Puzzle.from_permutations({"A": [0, 0]}), "`A`"),
        (lambda: twisty.Puzzle.from_permutations({"A": [1, 2]}), "count from 0"),
        (lambda: twisty.Puzzle.from_permutations([1, 0]), "give a list"),
        (lambda: twisty.Puzzle.from_permutations([[1.5, 0]]), "no list of whole numbers"),
        (lambda: twisty.Puzzle.from_permutations([{0: 1, 1: 0}]), "cannot be a dict"),
        (lambda: twisty.solve("pancake-3", state={3, 2, 1}), "cannot be a set"),
        (lambda: twisty.solve("rings", ["L", [], "R"]), "position 2"),
        (lambda: codes.solve("words", answers=pandas.DataFrame({"word": ["cats"]})), "cannot be a DataFrame"),
        (lambda: codes.solve("words", answers=["cats", None]), "no value at index 1"),
        (lambda: codes.solve("words", answers={"cat": math.nan}), "at 'cat'"),
        (lambda: dice.solve(["can", math.nan]), "no value at index 1"),
        (lambda: regions.solve(networkx.path_graph(2), parts=2, weight="n"), "node 0 has no `n`"),
        (lambda: codes.solve("words", answers={"cigar": "many"}), "must be numbers"),
        (lambda: codes.solve("words", answers=[]), "no word"),
        (lambda: regions.solve("3x3", parts=-1), "parts cannot be `-1`"),
        (lambda: regions.solve("3x3"), "parts, sizes or from_"),
        (lambda: regions.solve("3x3", parts=3, tolerance=5), "ambiguous"),
        (lambda: regions.solve(7, parts=3), "not a graph"),
        (lambda: regions.solve(networkx.path_graph(2), parts=2, pins={5: 0}), "no node 5"),
        (lambda: dice.solve("no-such-file"), "cannot read"),
    ],
)
def test_bad_input_raises_an_input_error(call, part):
    with pytest.raises(deosil.InputError) as raised:
        call()
    assert part in str(raised.value)


def test_an_unknown_keyword_is_refused():
    with pytest.raises(TypeError, match="optimum"):
        twisty.solve("rings", alg="L", optimum=True)


def test_a_result_outlives_a_file_that_cannot_be_written(desk):
    (desk / "tree").symlink_to("/dev/full")
    with pytest.raises(deosil.InputError) as raised:
        codes.strategy("mastermind", pegs=2, output="tree")
    assert raised.value.result.status == "exact"
