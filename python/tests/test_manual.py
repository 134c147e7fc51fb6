import doctest

import deosil
import pytest


@pytest.mark.filterwarnings("ignore::deosil.Note")
def test_the_examples_of_the_manual_run(root):
    page = doctest.testfile(str(root / "docs/python.md"), module_relative=False, encoding="utf-8")
    own = doctest.testmod(deosil, extraglobs={"deosil": deosil})
    assert (page.failed, own.failed) == (0, 0)
    assert page.attempted > 30 and own.attempted > 0


def test_every_public_name_is_described():
    for module in (deosil, deosil.twisty, deosil.codes, deosil.dice, deosil.regions, deosil.contest, deosil.cache):
        for name in module.__all__:
            assert getattr(module, name).__doc__, f"{module.__name__}.{name}"
