"""From data to weights to scores. Run again with the same `--out`, it goes on where it stopped."""

import argparse
import json
import sys
from pathlib import Path

from model import audit, calibrate, corpus, evaluate
from model.sources import SOURCE_HELP, CorpusProject, find_projects, split_by_owner
from model.train import TEACHING, train_model
from solsum_ci.errors import SolsumError
from solsum_ci.resources import WEIGHTS
from solsum_ci.transformer.calibration import read_calibration
from solsum_ci.transformer.summarizer import Summarizer
from solsum_ci.transformer.training import Recipe


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m model", description=__doc__)
    add = parser.add_argument
    add("sources", nargs="+", type=Path, metavar="SOURCE", help=SOURCE_HELP)
    add("--out", type=Path, required=True, metavar="DIR")
    for part in ("validation", "test"):
        add(f"--{part}", type=Path, metavar="SOURCE", help="default: a twentieth of the owners")
    add("--hold-out", type=Path, metavar="FILE", help="summaries to leave out, one on each line")
    add("--steps", type=int, default=Recipe.steps, help="of the first stage")
    add("--teaching-steps", type=int, default=TEACHING.steps, help="of each later stage")
    add("--seed", type=int, default=Recipe.seed)
    add("--no-copying", action="store_true", help="leave out copy attention, to measure it")
    add("--model", type=Path, metavar="DIR", help="score this model, and train none")
    add("--recalibrate", action="store_true", help="first fit the calibration in --model again")
    return parser


def _built(projects: list[CorpusProject], folder: Path, held_out: list[str]) -> Path:
    if not projects:
        raise SolsumError(f"No owner is left for {folder.name}. Give more, or name that part.")
    if not (folder / corpus.FINGERPRINTS_FILE).exists():
        print(f"{folder}, from {len({project.owner for project in projects}):,} owners:")
        for name, count in sorted(corpus.build(projects, folder, held_out).items()):
            print(f"{count:9,} {name}", flush=True)
    return folder


def run(arguments: argparse.Namespace) -> None:
    out: Path = arguments.out

    def projects(*sources: Path | None) -> list[CorpusProject]:
        return [p for source in sources if source for p in find_projects(source, out / "sources")]

    split = split_by_owner(
        projects(*arguments.sources), projects(arguments.validation), projects(arguments.test)
    )
    held_out = arguments.hold_out.read_text("utf-8").splitlines() if arguments.hold_out else []
    examples = _built(split.train, out / "training", held_out)
    if not (folder := arguments.model):
        validation = _built(split.validation, out / "validation", [])
        recipe = Recipe(steps=arguments.steps, seed=arguments.seed)
        stages = recipe, arguments.teaching_steps, not arguments.no_copying
        folder = train_model(examples, validation, split.train, out, *stages)
        read_calibration(WEIGHTS).save(folder)
    if arguments.recalibrate or not arguments.model:
        cases = list(calibrate.cases(split.validation, Summarizer(folder)))
        calibration, report = calibrate.fit(cases, read_calibration(folder))
        calibration.save(folder)
        print(report, flush=True)
    trained_on = set((examples / corpus.FINGERPRINTS_FILE).read_text("utf-8").split())
    items, model = evaluate.pick_items(split.test, trained_on), Summarizer(folder)
    (out / "audit.txt").write_text("\n\n".join(audit.sample(items, model, arguments.seed)), "utf-8")
    rows = list(evaluate.write_all(items, model))
    (out / "sentences.json").write_text(json.dumps([r._asdict() for r in rows], indent=1), "utf-8")
    (out / "scores.md").write_text(table := evaluate.score_table(rows), "utf-8")
    print(table, end="")


def main(argv: list[str] | None = None) -> int:
    try:
        run(_parser().parse_args(argv))
    except (SolsumError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
