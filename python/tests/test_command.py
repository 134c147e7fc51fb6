"""The package against its own command: the same verbs, flags, fields and messages."""

import dataclasses
import inspect
import json
import pathlib
import re
import signal
import subprocess
import sys
import typing
import urllib.request

import deosil
import pytest
from deosil import codes, contest, dice, regions, twisty

COMMAND = pathlib.Path(sys.executable).with_name("deosil")


def command(*words):
    return subprocess.run([COMMAND, *words], capture_output=True, text=True, check=False)


def keywords_of(function):
    names = set(inspect.signature(function).parameters)
    for hint in function.__annotations__.values():
        if options := re.fullmatch(r"Unpack\[(\w+)\]", hint):
            names |= set(typing.get_type_hints(function.__globals__[options[1]]))
    return {name.rstrip("_") for name in names}


@pytest.mark.parametrize("family", ["twisty", "codes", "dice", "regions", "contest", "cache"])
def test_every_verb_is_a_function_and_every_flag_a_keyword(family):
    verbs = re.findall(r"^  (\w+) ", command(family, "--help").stdout, re.MULTILINE)
    assert len(verbs) > 2
    for verb in set(verbs) - {"help", "deosil", "list"}:
        flags = re.findall(r"^ +--([a-z-]+)", command(family, verb, "--help").stdout, re.MULTILINE)
        wanted = {flag.replace("-", "_") for flag in flags} - {"json", "quiet", "pin"}
        assert "time" in wanted and wanted <= keywords_of(getattr(getattr(deosil, family), verb)), verb


TOWNS = {"weight": "people", "tolerance": 0.05}
CALLS = {
    "twisty solve 3x3x3 --alg R,U --goal cross:any": lambda **limits: twisty.solve(
        "3x3x3", alg=["R", "U"], goal="cross:any", **limits
    ),
    "twisty solve 2x2x2 --alg R,U --slack 1 --adjust U": lambda **limits: twisty.solve(
        "2x2x2", alg="R U", slack=1, adjust=["U"], **limits
    ),
    "twisty apply 2x2x2 R": lambda **limits: twisty.apply("2x2x2", "R", **limits),
    "twisty census pancake-5 --farthest 2": lambda **limits: twisty.census("pancake-5", farthest=2, **limits),
    "twisty info 3x3x3 --moves R,U": lambda **limits: twisty.info("3x3x3", moves=["R", "U"], **limits),
    "twisty scramble rings --as-moves": lambda **limits: twisty.scramble("rings", as_moves=True, **limits),
    "twisty check rings --alg L --solution R": lambda **limits: twisty.check("rings", alg="L", solution="R", **limits),
    "twisty convert skewb --to toml": lambda **limits: twisty.convert("skewb", to="toml", **limits),
    "twisty draw rings --alg L --solve": lambda **limits: twisty.draw("rings", alg="L", solve=True, **limits),
    "codes solve mastermind 1122=1,0 1344=0,1 --max-guesses 4": lambda **limits: codes.solve(
        "mastermind", [("1122", (1, 0)), ([1, 3, 4, 4], "0,1")], max_guesses=4, **limits
    ),
    "codes solve bulls 0123=0,0 0124=3,0": lambda **limits: codes.solve("bulls", "0123=0,0 0124=3,0", **limits),
    "codes review mastermind --pegs 2 11 23": lambda **limits: codes.review(
        "mastermind", ["11", "23"], pegs=2, **limits
    ),
    "codes strategy bulls --pegs 2 --first 12,34": lambda **limits: codes.strategy(
        "bulls", pegs=2, first=["12", "34"], **limits
    ),
    "dice solve examples/dice.txt --faces 3 --explain": lambda **limits: dice.solve(
        "examples/dice.txt", faces=3, explain=True, **limits
    ),
    "dice generate --include quiz": lambda **limits: dice.generate(include=["quiz"], **limits),
    "dice design examples/dice.txt": lambda **limits: dice.design("examples/dice.txt", **limits),
    "dice spell AEO CDT GNP": lambda **limits: dice.spell(["AEO", "CDT", ["G", "N", "P"]], **limits),
    "regions solve examples/towns.json --parts 3 --weight people --tolerance 5% --compact": lambda **limits: (
        regions.solve("examples/towns.json", parts=3, compact=True, **TOWNS, **limits)
    ),
    "regions info examples/towns.json": lambda **limits: regions.info("examples/towns.json", **limits),
    "regions count 4x4 --parts 4": lambda **limits: regions.count("4x4", parts=4, **limits),
    "regions check examples/towns.json examples/towns.csv --weight people --tolerance 5%": lambda **limits: (
        regions.check("examples/towns.json", "examples/towns.csv", **TOWNS, **limits)
    ),
    "dice generate --count 1 --key key.html": lambda **limits: dice.generate(count=1, key="key.html", **limits)[0],
    "contest statement bulls": lambda **limits: contest.statement("bulls", **limits),
    "contest solve ship examples/ship.txt": lambda **limits: contest.solve(
        "ship", pathlib.Path("examples/ship.txt"), **limits
    ),
    "contest check ship examples/ship.txt examples/ship.txt": lambda **limits: contest.check(
        "ship", pathlib.Path("examples/ship.txt"), pathlib.Path("examples/ship.txt"), **limits
    ),
    "contest generate bulls --output cases --count 2 --force": lambda **limits: contest.generate(
        "bulls", "cases", count=2, force=True, **limits
    ),
    "cache list": deosil.cache.list,
    "cache clear": deosil.cache.clear,
}


@pytest.mark.parametrize("line", CALLS)
def test_a_call_gives_the_commands_answer(line):
    words = line.split()
    if "--alg" in words:
        words[words.index("--alg") + 1] = words[words.index("--alg") + 1].replace(",", " ")
    printed = json.loads(command(*words, "--json", "--seed=1", "--threads=1", "--time=1min").stdout)
    result = CALLS[line](seed=1, threads=1, time=60)
    assert json.loads(result.json()) == printed
    assert set(printed) <= set(dataclasses.asdict(result))
    assert repr(result).startswith(f"{type(result).__name__}(status='") and len(repr(result)) < 3000
    assert result._repr_html_()


def test_an_error_has_the_commands_message():
    with pytest.raises(deosil.InputError) as raised:
        twisty.solve("rings", alg="L Zed")
    message = command("twisty", "solve", "rings", "--alg", "L Zed").stderr.splitlines()[0]
    assert message.removeprefix("error: ") in str(raised.value)


def test_the_server_starts_its_workers_from_any_folder(desk):
    (desk / "signal.py").write_text("raise SystemExit('the wrong module')")
    with subprocess.Popen([COMMAND, "web", "--port=0", "--no-open", "--json"], stdout=subprocess.PIPE) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            body = json.dumps({"arguments": ["rings", "--alg", "L"]}).encode()
            request = urllib.request.Request(f"{url}api/twisty/solve", body, {"Content-Type": "application/json"})
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
                assert '"moves":["L\'"]' in reply.read().decode()
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 130
