from pathlib import Path

import pytest
import torch
from support import kiln_with_setters, sol, write

from solsum_ci.resources import WEIGHTS
from solsum_ci.source.parser import parse
from solsum_ci.transformer.batches import Encoded, Sources, Targets, padded
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.examples import ProjectExamples, Spoken, Voice
from solsum_ci.transformer.inputs import build_input
from solsum_ci.transformer.network import Network, NetworkConfig
from solsum_ci.transformer.summarizer import Summarizer
from solsum_ci.transformer.training import Recipe, train
from solsum_ci.transformer.vocabulary import Vocabulary
from solsum_ci.transformer.wording import SUMMARY, Slot

THINGS = "fee owner delay price limit oracle rate cap signer treasury router quorum".split()


def inputs(members):
    file = parse(Path("A.sol"), f"contract Kiln {{ {members} }}".encode())
    return [build_input(declaration, CodeIndex([file])) for declaration in file.declarations[1:]]


@pytest.fixture(scope="module")
def shipped():
    return Summarizer(WEIGHTS, "cpu")


def test_the_weights_are_small_and_copy_unknown_words(shipped):
    assert (WEIGHTS / "model.safetensors").stat().st_size <= 25 * 10**6
    assert "glazeworth" not in shipped.vocabulary.ids
    (reading,) = shipped.read(inputs("function setGlazeworth(uint value) external {}"))
    (beams,) = reading.write([[SUMMARY]])
    assert "glazeworth" in beams[SUMMARY][0].tokens


@pytest.mark.parametrize("voice", Voice)
def test_cached_batched_decoding_scores_as_the_plain_network_does(shipped, voice):
    network, cpu = shipped.network, torch.device("cpu")
    sources = inputs(
        "function mint(address to, uint amount) external { _mint(to, amount); } event Fired(uint zorbId);"
    )
    (reading,) = shipped.read(sources)
    beams = reading.write([[SUMMARY, Slot("param", 0)]] * 2, voice)
    written = [[(slot, each) for slot, beam in own.items() for each in beam] for own in beams]
    judged = reading.judge([[Spoken(s, voice, w.tokens) for s, w in own] for own in written])
    assert min(map(len, written)) > 1
    for place, own, verdicts in zip(reading.places, written, judged, strict=True):
        encoded = Encoded(sources[place], shipped.vocabulary)
        memory = network.encode(Sources(*padded([encoded.rows], cpu)))
        for (slot, each), verdict in zip(own, verdicts, strict=True):
            targets = Targets(
                *padded([encoded.target_rows([Spoken(slot, voice, each.tokens)])], cpu)
            )
            plain = network(memory, targets).tolist() + network.doubts(memory, targets).tolist()
            for surprises, doubt in (each.rating, verdict):
                assert [*surprises, doubt] == pytest.approx(plain, abs=1e-3)


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a CUDA device")
def test_cuda_without_a_device(run, no_compiler):
    write({"Oven.sol": sol("contract Oven {}")})
    assert "torch sees no CUDA device" in run("fix", "--device", "cuda").err


def test_an_interrupted_run_resumes_to_the_same_weights(run):
    source = ProjectExamples([parse(Path("A.sol"), kiln_with_setters(THINGS).encode())], "")
    examples = [source.example(*pair, Voice.PLAIN) for pair in source.documented()]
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
    write({"Kiln.sol": kiln_with_setters(THINGS)})
    result = run("train", "--out", "tuned", "--epochs", "8")
    before, _, after = result.out.partition(": ")[2].split()[:3]
    assert float(after.rstrip(".")) < float(before)
    assert run("fix", "--model", "tuned").status == 0
    assert "not empty" in run("train", "--out", "tuned").err
    write({"Oven.sol": sol("contract Oven {}")})
    assert "Cannot load the model" in run("fix", "--model", "gone").err
