"""The way from data to weights to scores, in `model/`."""

import json
import random
import shutil
from itertools import product
from pathlib import Path

import pytest
from crytic_compile.platform import etherscan
from loopback import serve
from support import kiln_with_setters, write

from model import calibrate, corpus, critiques, metrics, smartdoc
from model.__main__ import main
from model.sources import CorpusProject, find_projects, split_by_owner
from model.teaching import code_key, sentence_key
from solsum_ci.errors import SolsumError
from solsum_ci.resources import WEIGHTS
from solsum_ci.source.parser import parse
from solsum_ci.transformer.calibration import Calibration, read_calibration
from solsum_ci.transformer.examples import Example, Voice
from solsum_ci.transformer.summarizer import Summarizer
from solsum_ci.transformer.training import fine_tuning, train
from solsum_ci.transformer.weights import load_model
from solsum_ci.transformer.wording import SUMMARY
from solsum_ci.writing.questions import Candidate, Question

THINGS = "fee owner delay price limit oracle rate cap signer treasury router quorum".split()
NEW_THINGS = "shelf vent door lid glaze brick".split()
FLAT, SPLIT, UNVERIFIED = (f"0x{digit * 40}" for digit in "123")


def test_from_an_archive_to_scores(run, capsys):
    write({f"data/train/{owner}/one/A.sol": kiln_with_setters(THINGS) for owner in "ab"})
    write({"data/validation/c/A.sol": kiln_with_setters(["flue", "damper"])})
    write({"data/test/d/two/A.sol": kiln_with_setters([*THINGS[:4], *NEW_THINGS])})
    shutil.make_archive("all", "xztar", "data")
    command = "all.tar.xz/train --validation all.tar.xz/validation --test all.tar.xz/test --out run"
    arguments = [*command.split(), "--steps=1", "--teaching-steps=1"]
    assert main(arguments) == 0
    printed = capsys.readouterr().out
    assert "12 dropped: duplicate" in printed
    assert "summary | cold | Name template |" in printed
    scored = {row["reference"] for row in json.loads(Path("run/sentences.json").read_text())}
    assert scored
    assert "> param value: " in Path("run/audit.txt").read_text()
    assert not any(thing in sentence.split() for thing in THINGS for sentence in scored)

    assert main(arguments) == 0
    again = capsys.readouterr().out
    assert "step 1/1" in printed
    assert "step 1/1" not in again
    assert again.endswith(Path("run/scores.md").read_text())
    assert run("fix", "data/test", "--diff", "--model", "run/model").status in (0, 1)


def test_verdicts_are_found_again_and_teach_the_critic(run, monkeypatch):
    write({"data/a/A.sol": "contract Kiln { function applyGlaze() public {} }"})
    (project,) = find_projects(Path("data"), Path())
    question = Question(project.read()[0].declarations[1], SUMMARY)
    verdicts = {code_key(question.declaration): {sentence_key(question, "Applies the glaze"): 0}}
    monkeypatch.setattr(critiques, "read_verdicts", verdicts.copy)
    (critique,) = critiques.find_critiques([project], Summarizer(WEIGHTS))
    assert ([s.tokens[1:] for s in critique.sentences], critique.verdicts) == (
        [["the", "glaze"]],
        [0],
    )

    def doubt(folder):
        (reading,) = Summarizer(folder).read([critique.source])
        return reading.judge([critique.sentences])[0][0].doubt

    lessons = [Example([critique.source] * 3, {SUMMARY: ["applies", "glaze"]}, Voice.AUTHORS)]
    train(*load_model(WEIGHTS), lessons, lessons, fine_tuning(16, 16), Path("out"), str, [critique])
    read_calibration(WEIGHTS).save(Path("out"))
    assert doubt(Path("out")) > 2 * doubt(WEIGHTS)


def test_the_calibration_learns_what_speaks_for_a_candidate(monkeypatch):
    chance, cases, verdicts = random.Random(0), [], {}
    file = parse(Path("A.sol"), kiln_with_setters(f"thing{n}" for n in range(300)).encode())
    for place, declaration in enumerate(file.declarations):
        question, doubts = Question(declaration, SUMMARY), [chance.gauss(0, 3) for _ in range(4)]
        rivals = [
            Candidate(f"w{n}", "model", {"doubt": d, f"rank {n}": 1}) for n, d in enumerate(doubts)
        ]
        cases.append(calibrate.Case(str(place % 5), question, rivals, reference="w2"))
        verdicts[code_key(declaration)] = {
            sentence_key(question, c.text): int(c.features["doubt"] < chance.gauss(0, 1))
            for c in rivals
        }
    monkeypatch.setattr(calibrate, "read_verdicts", verdicts.copy)
    fitted, _ = calibrate.fit(cases, Calibration({}, {}))
    assert fitted.chance_of_truth({"doubt": -3}) > 0.9 > 0.1 > fitted.chance_of_truth({"doubt": 3})
    assert max(fitted.likeness, key=fitted.likeness.get) == "rank 2"
    assert calibrate.fit(cases[:9], fitted)[0] is fitted


def test_what_is_dropped(run):
    comments = {
        "addPool": "Removes a pool from the kiln",
        "fire": "TODO: make this hotter",
        "cool": "Cools",
        "glaze": "Glazes all of the pots",
        "store": "==== Store the pots on a shelf. Then wait. ====",
    }
    members = "".join(
        f"/// {text}\nfunction {name}() public {{}}\n" for name, text in comments.items()
    )
    write({"data/a/A.sol": f"contract Kiln {{\n{members}}}"})
    corpus.build(find_projects(Path("data"), Path()), Path("out"), ["glazes all of the pots ."])
    (kept,) = corpus.read_examples(Path("out"))
    assert list(kept.targets.values()) == ["stores the pots on a shelf".split()]


def test_no_owner_is_in_two_parts():
    projects = [CorpusProject(f"owner {n // 3}", [], str(n)) for n in range(600)]
    for named in ([], projects[:1]):
        parts = [{p.owner for p in part} for part in split_by_owner(projects, [], named)]
        assert all(parts)
        assert sum(map(len, parts)) == len(set().union(*parts)) == 200


def test_a_folder_without_solidity(run, capsys):
    assert main([".", "--out", "run"]) == 2
    assert "No Solidity in ." in capsys.readouterr().err


@pytest.fixture
def explorer(run, monkeypatch):
    """A stand-in for Etherscan, which is too busy for the first request. Yields the requests."""
    files = {"sources": {"src/Kiln.sol": {"content": kiln_with_setters(THINGS)}}}
    sources = {FLAT: kiln_with_setters(NEW_THINGS), SPLIT: f"{{{json.dumps(files)}}}"}
    asked = []

    def respond(request):
        asked.append(request.query)
        if request.query["apikey"] != "secret":
            return 200, {"message": "NOTOK", "result": "Invalid API Key"}
        if len(asked) == 1:
            return 200, {"message": "NOTOK", "result": "Max rate limit reached"}
        contract = {"SourceCode": sources.get(request.query["address"], ""), "ContractName": "Kiln"}
        contract |= {"CompilerVersion": "v0.8.20+commit.a1b79de6", "OptimizationUsed": "0"}
        return 200, {"message": "OK", "result": [contract]}

    with serve(respond) as url:
        monkeypatch.setattr(etherscan, "ETHERSCAN_BASE_V2", f"{url}/?chainid=%s&address=%s")
        monkeypatch.setenv("ETHERSCAN_API_KEY", "secret")
        write({"addresses.txt": f"\ufeff{FLAT}\r\nbase:{SPLIT}\r\n{UNVERIFIED}"})
        yield asked


def test_verified_contracts_by_address(explorer, capsys):
    projects = find_projects(Path("addresses.txt"), Path("store"))
    assert [len(p.read()[0].declarations) for p in projects] == [7, 13]
    assert [query["chainid"] for query in explorer] == ["1", "1", "8453", "1"]
    assert f"Skipped {UNVERIFIED}" in capsys.readouterr().err
    assert find_projects(Path("addresses.txt"), Path("store")) == projects
    assert len(explorer) == 5


def test_a_refused_key_is_not_shown(explorer, monkeypatch):
    monkeypatch.setenv("ETHERSCAN_API_KEY", "mistyped")
    with pytest.raises(SolsumError, match=r"Invalid etherscan API Key\.$"):
        find_projects(Path("addresses.txt"), Path("store"))


def test_a_line_that_is_no_address(explorer):
    write({"addresses.txt": f"{FLAT}\n../up"})
    with pytest.raises(SolsumError, match=r"\.\./up is not an address"):
        find_projects(Path("addresses.txt"), Path("store"))
    assert explorer == []


def test_metrics():
    assert metrics.rouge_l("Sets maxFee", "sets max fee") == pytest.approx(100)
    assert metrics.rouge_l("a b", "a x b y") == pytest.approx(100 * 2.44 * 0.5 / (0.5 + 1.44))
    synonym, other = (metrics.meteor(f"{verb} it", "begin it") for verb in ("start", "burn"))
    assert synonym > other


def test_the_smartdoc_benchmark(run, capsys):
    for part, homes in (("train", NEW_THINGS[:4]), ("test", ["kiln"])):
        pairs = list(product(homes, THINGS))
        code = [
            f"function set{a.title()}{b.title()} ( uint x ) public {{ {b} = x ; }}"
            for a, b in pairs
        ]
        comments = [f"Alters the {b} of it ." for _, b in pairs]
        write({f"{part}.token.code": "\n".join(code), f"{part}.token.nl": "\n".join(comments)})
    smartdoc.main([".", "--out", "tuned", "--epochs=1"])
    assert "| Nearest by TF-IDF, names swapped | 100.0" in capsys.readouterr().out
