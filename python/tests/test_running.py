"""Long work: the GIL, Ctrl-C, progress and lists that never end."""

import concurrent.futures
import itertools
import multiprocessing
import os
import signal
import threading

import deosil
import pytest
from deosil import codes, twisty


def endless(**keywords):
    return codes.strategy("mastermind", pegs=5, colours=6, **keywords)


def test_another_thread_runs_meanwhile_and_its_ctrl_c_stops_the_search():
    # A shell's background job starts with Ctrl-C ignored, and Python then sets no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    has_begun = threading.Event()
    interrupter = threading.Thread(target=lambda: has_begun.wait() and os.kill(os.getpid(), signal.SIGINT))
    interrupter.start()
    with pytest.raises(KeyboardInterrupt):
        endless(progress=lambda _: has_begun.set())
    interrupter.join()
    assert twisty.solve("rings", alg="L").length == 1


def test_progress_comes_on_the_callers_thread_and_its_exception_stops_the_search():
    def progress(line):
        raise StopAsyncIteration(line, threading.current_thread())

    with pytest.raises(StopAsyncIteration) as raised:
        endless(progress=progress)
    assert raised.value.args[0] and raised.value.args[1] is threading.current_thread()


def test_a_limit_gives_a_result():
    result = endless(time=0.2, threads=1)
    assert result.status == "found" and result.lower_bound < result.total


def test_solutions_come_as_they_are_found():
    first = list(itertools.islice(twisty.solutions("rings", alg="L R", slack=100), 3000))
    assert first[0] == ["R'", "L'"] and sorted(first, key=len) == first and len(set(map(tuple, first))) == 3000
    assert sorted(twisty.solutions("rings", alg="L R", slack=6)) == sorted(
        twisty.solve("rings", alg="L R", slack=6).solutions
    )
    with pytest.warns(deosil.Note, match="not whole"):
        list(twisty.solutions("3x3x3", alg="R", slack=30, time=0.05))


def test_a_solver_serves_several_threads_and_outlives_bad_input():
    solver = twisty.Solver("2x2x2", optimal=True)
    with pytest.raises(deosil.InputError):
        solver.solve(alg="Zed")
    states = [drawn.state for drawn in twisty.scramble("2x2x2", count=12, seed=1)]
    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        lengths = [result.length for result in pool.map(lambda state: solver.solve(state=state), states)]
    assert lengths == [result.length for result in twisty.solve("2x2x2", states, optimal=True)]
    assert [result.length for result in solver.solve(["R U", "x"])] == [2, 0]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_solver_goes_on_in_a_forked_process():
    solver = twisty.Solver("rings", optimal=True, threads=2)
    states = [drawn.state for drawn in twisty.scramble("rings", count=200, seed=1)]
    lengths = [solver.solve(state=state).length for state in states]
    child = multiprocessing.get_context("fork").Process(
        target=lambda: os._exit(lengths != [solver.solve(state=state).length for state in states]), daemon=True
    )
    child.start()
    child.join(120)
    assert child.exitcode == 0
