"""Runs `--writer llm` with 0, 1, 3 and 5 examples against the endpoint in SOLSUM_LLM_URL.

python -m benchmarks.llm
"""

import json
import random
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.packages import MODULES, copy_package, use_all_compilers
from benchmarks.style import read
from benchmarks.timing import solsum
from model.metrics import rouge_l
from solsum_ci.edits.edit import Splice, apply
from solsum_ci.transformer.wording import SUMMARY, written_sentences

_FILE = "contracts/interfaces/IPoolAddressesProvider.sol"
_SAMPLE = 6


def main() -> None:
    use_all_compilers()
    print("| Examples | Time | Summaries accepted | ROUGE-L of the summaries written |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = copy_package(MODULES / "@aave/core-v3", Path(scratch).resolve())
        (file,) = (target.file for target in read(folder) if target.path == folder / _FILE)
        functions = [d for d in file.declarations if d.kind == "function"]
        sample = random.Random(0).sample(functions, _SAMPLE)
        file.path.write_bytes(
            apply(file.data, [Splice(d.doc.start, d.doc.end, b"") for d in sample if d.doc])
        )
        references = {d.label: written_sentences(d)[SUMMARY] for d in sample}
        for examples in (0, 1, 3, 5):
            options = f"--llm-examples={examples}", "--llm-concurrency=1", "--llm-timeout=120"
            command = "fix", "--diff", "--format=json", "--writer=llm", *options, _FILE
            timing = solsum(*command, folder=folder, cache=Path(scratch, "cache"))
            document = json.loads(timing.output.partition("\n")[0])
            written = {edit["declaration"]: edit["sentences"][0] for edit in document["edits"]}
            accepted = sum(written[label]["origin"] == "llm" for label in references)
            score = fmean(
                rouge_l(written[label]["text"], text) for label, text in references.items()
            )
            print(
                f"| {examples} | {timing.seconds:.0f} s | {accepted} of {_SAMPLE} | {score:.0f} |",
                flush=True,
            )
            print(
                *(s["text"] for s in written.values()),
                *document["notes"],
                sep="\n",
                file=sys.stderr,
            )


if __name__ == "__main__":
    main()
