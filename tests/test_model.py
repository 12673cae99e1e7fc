from pathlib import Path

import pytest
import torch
from support import sol, write

from model import corpus, evaluate
from model.train import main as train_main
from solsum_ci.resources import WEIGHTS
from solsum_ci.source.parser import parse
from solsum_ci.transformer.batches import Encoded, Sources, Targets, padded
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.decoding import Ask, generate
from solsum_ci.transformer.inputs import build_input
from solsum_ci.transformer.network import Network, NetworkConfig
from solsum_ci.transformer.training import Recipe, train
from solsum_ci.transformer.vocabulary import Vocabulary, opener
from solsum_ci.transformer.weights import load_model
from solsum_ci.transformer.wording import SUMMARY, Slot

THINGS = "fee owner delay price limit oracle rate cap signer treasury router quorum".split()


def project(things):
    members = "".join(
        f"/// @notice Alters the {thing} setting.\n/// @param value The next {thing}.\n"
        f"function set{thing.title()}(uint value) external {{}}\n"
        for thing in things
    )
    return sol(f"contract Kiln {{\n{members}}}")


def inputs(members):
    file = parse(Path("A.sol"), f"contract Kiln {{ {members} }}".encode())
    return [build_input(declaration, CodeIndex([file])) for declaration in file.declarations[1:]]


@pytest.fixture(scope="module")
def shipped():
    return load_model(WEIGHTS)


def test_the_weights_are_small_and_copy_unknown_words(shipped):
    assert (WEIGHTS / "model.safetensors").stat().st_size <= 25 * 10**6
    assert "glazeworth" not in shipped[1].ids
    (source,) = inputs("function setGlazeworth(uint value) external { glazeworth = value; }")
    (answers,) = generate(*shipped, [(source, [Ask(SUMMARY, 0)])])
    assert "glazeworth" in answers[Ask(SUMMARY, 0)][0].tokens


def test_cached_batched_decoding_scores_as_the_plain_network_does(shipped):
    network, vocabulary = shipped
    sources = inputs(
        "event Fired(uint zorbId); function mint(address to, uint amount) external { _mint(to, amount); }"
    )
    asks = [Ask(SUMMARY, 0), Ask(Slot("param", 0), 1)]
    for source, answers in zip(
        sources, generate(network, vocabulary, [(s, asks) for s in sources]), strict=True
    ):
        encoded, cpu = Encoded(source, vocabulary), torch.device("cpu")
        for ask, hypotheses in answers.items():
            for tokens, score in hypotheses:
                rows = encoded.target_rows({ask.slot: tokens})
                rows[0] = (opener(ask.slot.tag, ask.freedom), *rows[0][1:])
                losses = network(
                    Sources(*padded([encoded.rows], cpu)), Targets(*padded([rows], cpu))
                )
                assert -losses.sum().item() == pytest.approx(score, abs=1e-3)


def test_from_folders_to_scores(run, capsys):
    write({"train/a/one/A.sol": project(THINGS), "train/b/copy/A.sol": project(THINGS)})
    write(
        {"unseen/c/two/A.sol": project([*THINGS[:4], *"shelf vent door lid glaze brick".split()])}
    )
    corpus.main(["train", "--out", "corpus"])
    assert "12 dropped: duplicate" in capsys.readouterr().out
    train_main(["corpus", "corpus", "--out", "run", "--steps", "1"])
    evaluate.main(["unseen", "--corpus", "corpus", "--model", "run", "--rows", "rows.json"])
    assert "| cold | name template |" in capsys.readouterr().out
    assert "setFee" not in Path("rows.json").read_text()


def test_an_interrupted_run_resumes_to_the_same_weights(run):
    write({"train/a/one/A.sol": project(THINGS)})
    corpus.build([Path("train")], Path("corpus"), set())
    examples = list(corpus.read_examples(Path("corpus")))
    vocabulary = Vocabulary.learn(examples, 100)

    def attempt(out, log):
        torch.manual_seed(0)
        network = Network(NetworkConfig(len(vocabulary), 16, 2, 16, 1, 1))
        train(
            network,
            vocabulary,
            examples,
            examples,
            Recipe(4, 4, 2, checkpoint_seconds=0),
            Path(out),
            log,
        )

    def interrupt(line):
        if line.startswith("step 2"):
            raise KeyboardInterrupt

    attempt("whole", str)
    with pytest.raises(KeyboardInterrupt):
        attempt("resumed", interrupt)
    attempt("resumed", str)
    assert (
        Path("whole/model.safetensors").read_bytes()
        == Path("resumed/model.safetensors").read_bytes()
    )


def test_fine_tuning(run, no_compiler):
    write({"Kiln.sol": project(THINGS)})
    result = run("train", "--out", "tuned", "--epochs", "8")
    before, _, after = result.out.partition(": ")[2].split()[:3]
    assert float(after.rstrip(".")) < float(before)
    assert run("fix", "--model", "tuned").status == 0
    assert "not empty" in run("train", "--out", "tuned").err
    write({"Oven.sol": sol("contract Oven {}")})
    assert "Cannot load the model" in run("fix", "--model", "gone").err
