from pathlib import Path
from unittest.mock import patch

import pytest

from solsum_ci.english.sentences import first_sentence, in_third_person, join_tokens, tokenize
from solsum_ci.resources import WEIGHTS
from solsum_ci.source.parser import parse
from solsum_ci.transformer.calibration import Calibration
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.inputs import build_input
from solsum_ci.transformer.summarizer import Summarizer
from solsum_ci.transformer.wording import SUMMARY, RepoWording, Slot, slot_value
from solsum_ci.writing.candidates import Candidates
from solsum_ci.writing.choosing import LEAST_CHANCE, Chooser, pick
from solsum_ci.writing.questions import Candidate, Question, all_questions
from solsum_ci.writing.scope import scope_of
from solsum_ci.writing.verification import is_safe_to_say

FIRST = Slot("param", 0)
VIEW = "external view returns"


@pytest.fixture(scope="module")
def model():
    return Summarizer(WEIGHTS, "cpu")


def asked(members, slot=SUMMARY):
    """A question on the last member, and where its candidates come from."""
    file = parse(Path("Vault.sol"), f"contract Vault {{\n{members}\n}}".encode())
    declaration = file.declarations[-1]
    question = Question(declaration, slot, slot_value(declaration, slot))
    return question, Candidates(CodeIndex([file]), RepoWording(file.declarations))


def chosen(members, slot=SUMMARY, model=None):
    question, candidates = asked(members, slot)
    return Chooser(candidates, model).answer([question])[question]


def passes(member, slot, text):
    question, candidates = asked(member, slot)
    return is_safe_to_say(text, question, scope_of(question.declaration, candidates.code))


@pytest.mark.parametrize(
    ("member", "sentence"),
    [
        ("function applyDiscount() external;", "Applies the discount"),
        (f"function depositCap() {VIEW} (uint);", "Returns the deposit cap"),
        (
            f"function getMaxLtv(address asset) {VIEW} (uint);",
            "Returns the maximum LTV for the given asset",
        ),
        (f"function isPoolActive(uint id) {VIEW} (bool);", "Returns whether the pool is active"),
        ("function mint(address to, uint amount) external;", "Mints `amount` to `to`"),
        ("function upgradeAndCall() external;", "Upgrades and calls"),
        (f"function releasable() {VIEW} (uint);", "Returns the releasable value"),
        ("function updateAToken() external;", "Updates the aToken"),
        ("event ReserveActive();", 'Emitted to signal "reserve active"'),
        ("event RewardsClaimed();", "Emitted when the rewards are claimed"),
        (
            "function rely(address a) public { wards[a] = 1; emit Rely(a); }",
            "Sets `wards[a]` to `1`",
        ),
        ("function rely(address a) public virtual { b = a; }", "Performs the `rely` operation"),
        ("error InvalidCallbackError();", "Thrown when the callback is invalid"),
        (
            "uint cap; function setCapIfLow(uint a) public { if (a > cap) cap = a; }",
            "Updates `cap`",
        ),
        ("event SetFee();", "Emitted when the fee is set"),
        ("error ERC20InvalidSender();", "Thrown when the sender is invalid"),
        ("error Vault__AlreadyListedTwice();", 'Thrown to signal "already listed twice"'),
    ],
)
def test_plain_sentences(member, sentence):
    assert chosen(member)[:2] == (sentence, "template")


@pytest.mark.parametrize(
    ("member", "slot", "proposal"),
    [
        ("function setMaxFee(uint fee) external;", SUMMARY, "Sets the minimum fee"),
        ("function setMaxFee(uint fee) external;", SUMMARY, "Sets the max fee in wei"),
        ("function setMaxFee(uint fee) external;", SUMMARY, "Sets the max fee fee"),
        ("function setMaxFee(uint fee) external;", SUMMARY, "Sets the max fee for the"),
        ("function setMaxFee(uint fee) external;", SUMMARY, "Sets the max fee for `pool`"),
        ("function setMaxFee(uint fee) external;", SUMMARY, "Allows the owner to set the max fee"),
        ("function addPool(address pool) external;", SUMMARY, "Removes a pool"),
        ("function fund(bool allowPart) external;", FIRST, "The allow part"),
        ("function fund(uint tokenAmountWei) external;", FIRST, "The token amount wei"),
        ("error Vault_AlreadyClaimed();", SUMMARY, "Thrown when the vault is already claimed"),
        ("event PoolsAdded();", SUMMARY, "Emitted when a new pools is added"),
        (f"function fee() {VIEW} (uint);", SUMMARY, "Sets the fee"),
    ],
)
def test_the_checks_reject(member, slot, proposal):
    assert not passes(member, slot, proposal)


@pytest.mark.parametrize(
    ("member", "slot", "proposal"),
    [
        ("function setFeeReceiver(address a) external;", SUMMARY, "Sets the fee"),
        (f"function fee() {VIEW} (uint);", SUMMARY, "Returns the address of the fee"),
        ("event Deposited(address account);", SUMMARY, "Emitted when `account` is deposited"),
        ("function updateReward(address account) external;", FIRST, "The new account"),
        ("function swap(bytes32 key) external;", FIRST, "The key to swap"),
        ("function swap(int tickLower) external;", FIRST, "The lower of the tick"),
        ("function cancelTransferAdmin() external;", SUMMARY, "Cancels the transfer admin"),
    ],
)
def test_the_model_doubts_what_the_checks_let_through(member, slot, proposal, model):
    question, candidates = asked(member, slot)
    candidates.without_model = lambda *_: [Candidate(proposal, "model", {})]
    (batch,) = candidates.judged([question], model)
    (features,) = (c.features for c in batch[question] if c.text == proposal)
    assert model.calibration.chance_of_truth(features) < LEAST_CHANCE[slot.tag]


@pytest.mark.parametrize(
    ("member", "slot", "proposal"),
    [
        ("function addPool(address pool) external;", SUMMARY, "Adds a new pool to the vault"),
        (
            f"function getBalance(address user) {VIEW} (uint);",
            SUMMARY,
            "Gets the balance of a user",
        ),
        ("function removePool(uint poolId) external;", FIRST, "The ID of the pool to remove"),
    ],
)
def test_the_checks_accept(member, slot, proposal):
    assert passes(member, slot, proposal)


def test_the_model_writes_a_likely_sentence_and_says_how_likely(model):
    text, origin, confidence = chosen("function removePool(uint poolId) external;", FIRST, model)
    assert (text, origin) == ("The ID of the pool to remove", "model")
    assert LEAST_CHANCE["param"] <= confidence <= 1


def test_a_doubtful_return_value_takes_its_words_from_the_summary(model, monkeypatch):
    monkeypatch.setitem(LEAST_CHANCE, "return", 1.1)
    summary, candidates = asked(f"function getMaxFee() {VIEW} (uint);")
    questions = all_questions(summary.declaration)
    first, second = Chooser(candidates, model).answer(questions).values()
    assert (first.text, second.text) == ("Returns the maximum fee", "The maximum fee")


def test_false_is_not_promised_of_a_function_that_may_revert():
    candidate = Candidate("True if it is fired, false otherwise", "model", {})
    assert pick([candidate], Calibration({}, {}), 0).text == "True if it is fired"


def test_truth_outranks_likeness_and_doubt_picks_nothing():
    calibration = Calibration(truth={"sure": 1}, likeness={"alike": 1})
    sure, nearly, doubtful = (
        Candidate(f"Rated {odds}", "model", {"sure": odds, "alike": alike})
        for odds, alike in ((6, 0), (5, 5), (0, 100))
    )
    assert pick([sure, nearly, doubtful], calibration, 0.9).text == nearly.text
    assert pick([doubtful], calibration, 0.9) is None


def test_callees_are_written_first_and_shown_to_their_callers(model):
    caller, candidates = asked(
        "function _addPool() internal {} function open() public { _addPool(); }"
    )
    callee = Question(caller.declaration.parent.members[0], SUMMARY)
    hints, read = [], model.read

    def watched(sources):
        hints.extend([p.word for p in s.pieces if p.role == "callee_summary"] for s in sources)
        return read(sources)

    with patch.object(model, "read", watched):
        answers = Chooser(candidates, model).answer([caller, callee])
    assert hints == [[], answers[callee].text.lower().split()]


def test_an_interface_is_read_from_its_implementation():
    source = b"interface I { function f() external; } contract C is I { function f() external { emit Fired(); } }"
    file = parse(Path("C.sol"), source)
    pieces = build_input(file.declarations[1], CodeIndex([file])).pieces
    assert ("fired", "emitted") in [piece[:2] for piece in pieces]


@pytest.mark.parametrize(("uses", "opening"), [(2, "Thrown when"), (3, "Raised when")])
def test_a_stock_opening_follows_the_repos_habit(uses, opening):
    theirs = "".join(f"/// Raised when it is too hot\nerror Hot{n}();\n" for n in range(uses))
    assert chosen(f"{theirs}error InvalidPot();").text == f"{opening} the pot is invalid"


@pytest.mark.parametrize("article", ["The ", ""])
def test_a_values_article_follows_the_repos_habit(article):
    theirs = "".join(
        f"/// Hot\n/// @param a {article}heat now\nerror Hot{n}(uint a);\n" for n in range(3)
    )
    assert (
        chosen(f"{theirs}error Cold(uint maxFee);", FIRST).text
        == f"{article}maximum fee".capitalize()
    )


def test_a_copy_of_a_function_gets_its_sentence():
    copy = "function fire() public { heat = 1; }"
    crowd = "".join(f"/// Fires.\nfunction fire{n}() public {{}}\n" for n in range(50))
    assert (
        chosen(f"{crowd}/// Lights the kiln\n{copy}\n}} contract B {{ {copy}").text
        == "Lights the kiln"
    )


@pytest.mark.parametrize(
    ("theirs", "ours", "expected"),
    [
        (
            "/// Updates the current entry fee\nfunction setEntryFee(uint a) external;",
            "function setExitFee(uint a) external;",
            "Updates the current exit fee",
        ),
        (
            "/// Sets the entry fee, which newcomers pay\nfunction setEntryFee(uint a) external;",
            "function setExitFee(uint a) external;",
            None,
        ),
        (
            "/// Sets the address of the oracle\nfunction setOracle(address a) external;",
            "function setDelay(uint a) external;",
            None,
        ),
        (
            "/// Adds a pool to the list\nfunction addPool(uint a) external;",
            "function removePool(uint a) external;",
            None,
        ),
    ],
)
def test_a_twins_sentence_is_borrowed_only_where_it_fits(theirs, ours, expected):
    sentence = chosen(f"{theirs}\n{ours}")
    assert (sentence.text if sentence.origin == "repo" else None) == expected


@pytest.mark.parametrize(
    ("text", "is_borrowed"), [("Address of the asset", True), ("The asset to lend", False)]
)
def test_wording_for_the_same_parameter(text, is_borrowed):
    members = f"/// Lends.\n/// @param asset {text}\nfunction lend(address asset) external;\nfunction sell(address asset) external;"
    assert (chosen(members, FIRST).text == text) == is_borrowed


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("=== Function to set the `_fee`. More.", "Sets the `_fee`"),
        ("Mint and send tokenId (e.g", None),
        ("Mint and send the user's NFT, if any", "Mints and sends the user's NFT, if any"),
        ("TODO: fix this", None),
        ("See {IERC20-transfer}.", None),
    ],
)
def test_what_the_corpus_keeps(written, kept):
    tokens = tokenize(in_third_person(first_sentence(written)), ["_fee"])
    assert (join_tokens(tokens) if tokens else None) == kept
