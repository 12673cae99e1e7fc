from pathlib import Path

import pytest

from solsum_ci.english.sentences import first_sentence, in_third_person, join_tokens, tokenize
from solsum_ci.source.parser import parse
from solsum_ci.transformer.code_index import CodeIndex
from solsum_ci.transformer.wording import SUMMARY, RepoWording, Slot, slot_value
from solsum_ci.writing.choosing import Chooser
from solsum_ci.writing.questions import Question

FIRST = Slot("param", 0)
VIEW = "external view returns"


def chosen(members, slot=SUMMARY, proposal=None):
    """What is written for the last member, if the model proposes that."""
    file = parse(Path("Vault.sol"), f"contract Vault {{\n{members}\n}}".encode())
    declaration = file.declarations[-1]
    chooser = Chooser(CodeIndex([file]), RepoWording(file.declarations), None)
    question = Question(declaration, slot, slot_value(declaration, slot))
    return chooser.choose(question, [(proposal, 0.0)] if proposal else [])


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
        ("event ReserveActive();", "Logs the reserve active event"),
        ("event RewardsClaimed();", "Emitted when the rewards are claimed"),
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
        ("function setMaxFee(uint fee) external;", SUMMARY, "Sets the fee"),
        ("function setMaxFee(uint fee) external;", SUMMARY, "Sets the max fee in wei"),
        ("function setMaxFee(uint fee) external;", SUMMARY, "Sets the max fee fee"),
        ("function setMaxFee(uint fee) external;", SUMMARY, "Sets the max fee for the"),
        ("function setMaxFee(uint fee) external;", SUMMARY, "Sets the max fee for `pool`"),
        ("function setMaxFee(uint fee) external;", SUMMARY, "Allows the owner to set the max fee"),
        ("function addPool(address pool) external;", SUMMARY, "Removes a pool"),
        (f"function fee() {VIEW} (uint);", SUMMARY, "Sets the fee"),
        (f"function fee() {VIEW} (uint);", SUMMARY, "Returns the address of the fee"),
        ("event Deposited(address account);", SUMMARY, "Emitted when `account` is deposited"),
        ("function updateReward(address account) external;", FIRST, "The new account"),
        ("function updateReward(address account) external;", SUMMARY, "Updates the reward address"),
        ("function swap(bytes32 key) external;", FIRST, "The key to swap"),
        ("function swap(int tickLower) external;", FIRST, "The lower of the tick"),
    ],
)
def test_false_or_garbled_proposals_give_way(member, slot, proposal):
    assert chosen(member, slot, proposal).origin == "template"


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
def test_true_proposals_are_taken(member, slot, proposal):
    assert chosen(member, slot, proposal)[:2] == (proposal, "model")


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
