"""Our decoding beside a plain one of the same network: `python -m benchmarks.decoding`."""

import resource
import time
from collections.abc import Sequence

import torch

from benchmarks.packages import MODULES
from solsum_ci.checking.workspace import Workspace
from solsum_ci.resources import WEIGHTS
from solsum_ci.transformer.batches import Encoded, Sources, padded
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.decoding import next_token_chances
from solsum_ci.transformer.examples import MAX_SENTENCE_TOKENS
from solsum_ci.transformer.inputs import ModelInput, build_input
from solsum_ci.transformer.summarizer import Summarizer
from solsum_ci.transformer.vocabulary import COPIED, END, opener
from solsum_ci.transformer.wording import Slot

_BEAM, _BATCH, _COMMENTS = 4, 32, 300


@torch.inference_mode()
def plain_batch(model: Summarizer, jobs: Sequence[tuple[ModelInput, Slot]]) -> None:
    """Each sentence is encoded on its own, and each step decodes the whole prefix again."""
    network, cpu, known = model.network, torch.device("cpu"), len(model.vocabulary)
    encoded = [Encoded(source, model.vocabulary) for source, _ in jobs]
    rows = torch.arange(len(jobs)).repeat_interleave(_BEAM)
    memory = network.encode(Sources(*padded([item.rows for item in encoded], cpu))).select(rows)
    lenders = padded([[[p] for p in (*e.extra_positions, 0)] for e in encoded], cpu)[0][rows]
    anchors = torch.tensor([[source.anchors[slot]] for source, slot in jobs])[rows]
    tokens = torch.tensor([[opener(slot.tag, 0)] for _, slot in jobs])[rows]
    scores = torch.tensor([0.0] + [-torch.inf] * (_BEAM - 1)).repeat(len(jobs))
    while tokens.shape[1] <= MAX_SENTENCE_TOKENS and not (ended := tokens[:, -1] == END).all():
        copied_from = lenders.gather(1, (tokens - known).clamp(min=0))
        states = network.embed(
            memory, tokens.masked_fill(tokens >= known, COPIED), copied_from, anchors
        )
        future = torch.full((tokens.shape[1],) * 2, -torch.inf).triu(1)
        states, _ = network.decode(states, memory, future, [])
        steps = next_token_chances(network, states[:, -1:], memory, lenders)[:, 0].log()
        steps[ended] = -torch.inf
        steps[ended, END] = 0
        best, picks = (scores[:, None] + steps).view(len(jobs), -1).topk(_BEAM)
        parents = rows * _BEAM + picks.flatten() // steps.shape[1]
        tokens = torch.cat([tokens[parents], picks.view(-1, 1) % steps.shape[1]], 1)
        scores = best.flatten()


def main() -> None:
    folder = MODULES / "@aave/core-v3"
    workspace = Workspace.around([folder])
    code = CodeIndex(target.file for target in workspace.targets(workspace.find([folder])))
    sources = [build_input(d, code) for d in code.declarations if d.is_public][:_COMMENTS]
    model = Summarizer(WEIGHTS, "cpu")
    start = time.perf_counter()
    model.propose([(source, list(source.anchors)) for source in sources], lambda done: None)
    ours = time.perf_counter() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    jobs = [(source, slot) for source in sources for slot in source.anchors]
    start = time.perf_counter()
    for index in range(0, len(jobs), _BATCH):
        plain_batch(model, jobs[index : index + _BATCH])
    plain = time.perf_counter() - start
    print(
        f"{len(sources)} comments, {len(jobs)} sentences: "
        f"{len(sources) / ours:.0f} comments a second in {megabytes:.0f} MB, "
        f"against {len(sources) / plain:.1f}: {plain / ours:.1f} times faster"
    )


if __name__ == "__main__":
    main()
