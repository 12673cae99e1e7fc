"""The SmartDoc benchmark (Hu et al.): `python -m model.smartdoc FOLDER --out DIR`.

Much of its test set repeats its training set, so it rewards finding the right comment to copy.
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.feature_extraction.text import TfidfVectorizer

from model.metrics import corpus_bleu, rouge_l, with_interval
from solsum_ci.english.sentences import first_sentence, in_third_person, join_tokens, tokenize
from solsum_ci.english.words import lower_words
from solsum_ci.resources import WEIGHTS
from solsum_ci.source.declarations import Declaration
from solsum_ci.source.parser import parse
from solsum_ci.transformer.calibration import read_calibration
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.examples import ProjectExamples, Spoken, Voice
from solsum_ci.transformer.inputs import build_input
from solsum_ci.transformer.summarizer import Summarizer
from solsum_ci.transformer.training import fine_tuning, train
from solsum_ci.transformer.weights import load_model
from solsum_ci.transformer.wording import SUMMARY, RepoWording
from solsum_ci.writing.candidates import Candidates
from solsum_ci.writing.choosing import Chooser
from solsum_ci.writing.questions import Question

_NEIGHBOURS = 8
_ONE_FOR_RANKING_IN = 4
_TOKENS_ALIGNED = 150


class Pair(NamedTuple):
    code: str
    comment: str
    function: Declaration


class Option(NamedTuple):
    text: str
    features: list[float]


def read_pairs(folder: Path, part: str) -> list[Pair]:
    """Only training functions carry their comment."""
    codes, comments = (
        (folder / f"{part}.token.{kind}").read_text("utf-8").splitlines() for kind in ("code", "nl")
    )
    pairs = []
    for code, comment in zip(codes, comments, strict=True):
        doc = f"/// {comment}" * (part == "train")
        # The data set's tokenizer broke some code, which then keeps only its name.
        for text in (code, f"function {code.split()[1].strip('(')}() {{}}"):
            file = parse(Path("C.sol"), f"contract C {{\n{doc}\n{text}\n}}".encode())
            if len(file.declarations) > 1:
                break
        pairs.append(Pair(code, comment, file.declarations[1]))
    return pairs


def _likeness(queries: list[str], known: list[str], longest: int) -> numpy.ndarray:
    index = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, longest), sublinear_tf=True)
    rows = index.fit_transform(known)
    return numpy.asarray((index.transform(queries) @ rows.T).todense(), numpy.float32)


def options(pairs: list[Pair], known: list[Pair], model: Summarizer) -> list[list[Option]]:
    """For each pair, the nearest functions' comments, nearest first, and then the model's own."""
    views = [
        _likeness([view(p) for p in pairs], [view(p) for p in known], longest)
        for view, longest in (
            (lambda pair: pair.code, 3),
            (lambda pair: " ".join(lower_words(pair.code)), 1),
            (lambda pair: " ".join(lower_words(pair.function.name)), 2),
        )
    ]
    nearest = numpy.argsort(-(3 * views[0] + views[1] + views[2]))[:, :_NEIGHBOURS]
    code = CodeIndex(pair.function.file for pair in pairs)
    wording = RepoWording(pair.function for pair in known)
    sources = [build_input(pair.function, code, wording) for pair in pairs]
    found: list[list[Option]] = [[] for _ in pairs]
    for reading in model.read(sources):
        beams = reading.write([[SUMMARY] for _ in reading.places], Voice.AUTHORS)
        texts = [
            [_with_names_swapped(known[other], pairs[place]) for other in nearest[place]]
            + [join_tokens(written.tokens) for written in beam[SUMMARY][:2]]
            for place, beam in zip(reading.places, beams, strict=True)
        ]
        spoken = [
            [_spoken(text, sources[place].identifiers) for text in own]
            for place, own in zip(reading.places, texts, strict=True)
        ]
        for place, own, ratings in zip(reading.places, texts, reading.judge(spoken), strict=True):
            losses = [rating.surprises for rating in ratings]
            likeness = numpy.stack([view[place, nearest[place]] for view in views], 1)
            found[place] = list(_with_features(pairs[place], own, likeness, losses))
    return found


def _with_names_swapped(lender: Pair, pair: Pair) -> str:
    """The lender's comment, with what stands in the same places of this code and name."""
    theirs, ours = (each.code.split() for each in (lender, pair))
    aligned = _replacements(theirs[:_TOKENS_ALIGNED], ours[:_TOKENS_ALIGNED])
    swaps = {old: new for old, new in aligned if old not in ours and (old + new).isidentifier()}
    for old, new in _replacements(*(lower_words(each.function.name) for each in (lender, pair))):
        swaps = {old: new, old.title(): new.title()} | swaps
    return " ".join(swaps.get(token, token) for token in lender.comment.split())


def _replacements(before: list[str], after: list[str]) -> Iterator[tuple[str, str]]:
    for kind, start, end, first, last in SequenceMatcher(None, before, after, False).get_opcodes():
        if kind == "replace" and end - start == last - first:
            yield from zip(before[start:end], after[first:last], strict=True)


def _spoken(comment: str, identifiers: list[str]) -> Spoken:
    sentence = in_third_person(first_sentence(comment.replace("`", "")))
    return Spoken(SUMMARY, Voice.AUTHORS, tokenize(sentence, identifiers) or lower_words(comment))


def _with_features(
    pair: Pair, texts: list[str], likeness: numpy.ndarray, losses: list[list[float]]
) -> Iterator[Option]:
    bags, in_code = [set(lower_words(text)) for text in texts], set(lower_words(pair.code))
    named = set(lower_words(pair.function.name))
    means = [fmean(min(loss, 10) for loss in own) for own in losses]
    for rank, (text, bag, mean) in enumerate(zip(texts, bags, means, strict=True)):
        own = likeness[rank] if rank < len(likeness) else 0 * likeness[0]
        agreement = [len(bag & other) / max(1, len(bag | other)) for other in bags]
        shares = len(bag & in_code) / max(1, len(bag)), len(bag & named) / max(1, len(named))
        features = [rank, *own, *(own - likeness.max(0)), mean, mean - min(means), *shares]
        yield Option(text, [*features, len(bag), fmean(agreement), agreement[-1]])


def fine_tuned(known: list[Pair], out: Path, epochs: int) -> Summarizer:
    source = ProjectExamples([pair.function.file for pair in known], "smartdoc")
    examples = [e for pair in source.documented() if (e := source.example(*pair, Voice.AUTHORS))]
    # At test time every neighbour is known.
    examples = [replace(e, variants=e.variants[-1:] * len(e.variants)) for e in examples]
    recipe = replace(fine_tuning(len(examples) // 6, epochs), batches_per_step=6, matrix_rate=4e-3)
    train(*load_model(WEIGHTS), examples, examples[:50], recipe, out, partial(print, flush=True))
    read_calibration(WEIGHTS).save(out)
    return Summarizer(out)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with train.token.code, test.token.nl and so on")
    parser.add_argument("--out", type=Path, required=True, help="for the fine-tuned model")
    parser.add_argument("--epochs", type=int, default=3)
    arguments = parser.parse_args(argv)
    known, test = (read_pairs(arguments.folder, part) for part in ("train", "test"))
    random.Random(0).shuffle(known)
    spare = len(known) // _ONE_FOR_RANKING_IN
    model = fine_tuned(known[spare:], arguments.out, arguments.epochs)
    lessons = [
        (option.features, rouge_l(option.text, pair.comment) ** 2)
        for pair, own in zip(known, options(known[:spare], known[spare:], model), strict=False)
        for option in own
    ]
    ranker = HistGradientBoostingRegressor(max_depth=4, learning_rate=0.05, random_state=0)
    ranker.fit(*zip(*lessons, strict=True))
    found = options(test, known, model)
    questions = [Question(pair.function, SUMMARY) for pair in test]
    code, wording = CodeIndex(p.function.file for p in test), RepoWording(p.function for p in known)
    fixed = Chooser(Candidates(code, wording), Summarizer(WEIGHTS)).answer(questions)
    references = [pair.comment for pair in test]
    for name, written in {
        "Nearest by TF-IDF, names swapped": [own[0].text for own in found],
        "Fine-tuned model, unverified": [own[min(_NEIGHBOURS, len(own) - 1)].text for own in found],
        "Both, ranked, unverified": [
            own[ranker.predict([option.features for option in own]).argmax()].text for own in found
        ],
        "`fix`": [f"{fixed[question].text} ." for question in questions],
    }.items():
        rouge = with_interval(list(map(rouge_l, written, references)))
        print(f"| {name} | {corpus_bleu(written, references)} | {rouge} |")


if __name__ == "__main__":
    main()
