"""Our decoding beside a plain one of the same network: `python -m benchmarks.decoding`."""

import resource
import time
import warnings
from collections.abc import Callable, Sequence

import torch

from benchmarks.packages import MODULES
from solsum_ci.checking.workspace import Workspace
from solsum_ci.resources import WEIGHTS
from solsum_ci.transformer.batches import Encoded, Sources, padded
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.examples import MAX_SENTENCE_TOKENS, Voice
from solsum_ci.transformer.inputs import ModelInput, build_input
from solsum_ci.transformer.network import Memory, Projection, Seating
from solsum_ci.transformer.summarizer import Summarizer
from solsum_ci.transformer.vocabulary import COPIED, END, opener
from solsum_ci.transformer.wording import RepoWording, Slot
from solsum_ci.writing.candidates import Candidates
from solsum_ci.writing.choosing import Chooser
from solsum_ci.writing.questions import all_questions

_BEAM, _BATCH, _COMMENTS = 4, 32, 300


@torch.inference_mode()
def plain_batch(model: Summarizer, jobs: Sequence[tuple[ModelInput, Slot]]) -> None:
    """Each sentence is encoded on its own, and each step decodes the whole prefix again."""
    network, cpu, known = model.network, torch.device("cpu"), len(model.vocabulary)
    encoded = [Encoded(source, model.vocabulary) for source, _ in jobs]
    rows = torch.arange(len(jobs)).repeat_interleave(_BEAM)
    *tensors, layers = network.encode(Sources(*padded([item.rows for item in encoded], cpu)))
    states, bias, pointer_keys, copies = (tensor[rows] for tensor in tensors)
    memory = Memory(states, bias, pointer_keys, copies, [(k[rows], v[rows]) for k, v in layers])
    seating = Seating(torch.arange(len(rows)), len(rows))
    lenders = padded([[[p] for p in (*e.extra_positions, 0)] for e in encoded], cpu)[0][rows]
    anchors = torch.tensor([[source.anchors[slot]] for source, slot in jobs])[rows]
    tokens = torch.tensor([[opener(slot.tag, Voice.PLAIN)] for _, slot in jobs])[rows]
    scores = torch.tensor([0.0] + [-torch.inf] * (_BEAM - 1)).repeat(len(jobs))
    while tokens.shape[1] <= MAX_SENTENCE_TOKENS and not (ended := tokens[:, -1] == END).all():
        copied_from = lenders.gather(1, (tokens - known).clamp(min=0))
        previous = tokens.masked_fill(tokens >= known, COPIED)
        states = network.embed(memory, seating.rows[:, None], previous, copied_from, anchors)
        future = torch.full((tokens.shape[1],) * 2, -torch.inf).triu(1)
        states, _ = network.decode(states, memory, future, [])
        steps = network.chances(states[:, -1:], memory, lenders.shape[1], seating).log()
        steps[ended] = -torch.inf
        steps[ended, END] = 0
        best, picks = (scores[:, None] + steps).view(len(jobs), -1).topk(_BEAM)
        parents = rows * _BEAM + picks.flatten() // steps.shape[1]
        tokens = torch.cat([tokens[parents], picks.view(-1, 1) % steps.shape[1]], 1)
        scores = best.flatten()


def decode(model: Summarizer, sources: list[ModelInput]) -> list[list[str]]:
    """The best sentence for each slot."""
    return [
        beam[0].tokens if beam else []
        for reading in model.read(sources)
        for beams in reading.write([list(sources[place].anchors) for place in reading.places])
        for beam in beams.values()
    ]


def main() -> None:
    folder = MODULES / "@aave/core-v3"
    workspace = Workspace.around([folder])
    code = CodeIndex(target.file for target in workspace.targets(workspace.find([folder])))
    declarations = [d for d in code.declarations if d.is_public][:_COMMENTS]
    sources = [build_input(declaration, code) for declaration in declarations]
    jobs = [(source, slot) for source in sources for slot in source.anchors]
    questions = [question for d in declarations for question in all_questions(d)]
    model = Summarizer(WEIGHTS, "cpu")

    def rate(name: str, work: Callable[[], object]) -> float:
        start = time.perf_counter()
        work()
        result = len(sources) / (time.perf_counter() - start)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{name}: {result:.0f} comments a second; {megabytes:.0f} MB so far")
        return result

    print(f"{len(sources)} comments, {len(jobs)} sentences")
    exact = decode(model, sources)
    ours = rate("Our decoding", lambda: decode(model, sources))
    chooser = Chooser(Candidates(code, RepoWording([])), model)
    whole = rate("With judging and choosing", lambda: chooser.answer(questions))
    batches = [jobs[index : index + _BATCH] for index in range(0, len(jobs), _BATCH)]
    plain = rate("Plain decoding", lambda: [plain_batch(model, batch) for batch in batches])
    print(f"{ours / plain:.1f} times the plain decoding; {whole / plain:.1f} with choosing")
    for module in model.network.modules():
        if isinstance(module, Projection):
            # torch quantizes only the exact class.
            module.__class__ = torch.nn.Linear  # type: ignore[assignment]
    with warnings.catch_warnings(action="ignore"):
        torch.ao.quantization.quantize_dynamic(model.network, {torch.nn.Linear}, inplace=True)  # type: ignore[no-untyped-call]
        rate("Our decoding in int8", lambda: decode(model, sources))
        changed = sum(a != b for a, b in zip(exact, decode(model, sources), strict=True))
    print(f"int8 changes {changed / len(exact):.1%} of the sentences")


if __name__ == "__main__":
    main()
