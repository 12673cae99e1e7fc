"""The verbs that open Solidity names and summaries, and their forms."""

import re

from solsum_ci.english.words import stem

VERBS = frozenset(
    """abort absorb accept accrue accumulate acknowledge acquire activate add adjust advance
    aggregate airdrop allocate allow announce append apply appoint approve assert assign attach
    attempt attest authenticate authorize ban begin bind blacklist block bond boost borrow bridge
    broadcast build bump burn buy cache calculate call cancel cast challenge change charge check
    choose claim clamp clean clear clone close collect combine commit compare complete compose
    compound compress compute concatenate configure confirm construct consume contribute convert
    copy count create credit deactivate deallocate deauthorize debit declare decode decompress
    decrease decrement decrypt deduct define delegate delete deliver deny deploy deposit deprecate
    dequeue deregister derive deserialize destroy detach determine disable disallow disburse
    dispatch dispute distribute divide donate downcast drain draw drop edit emit enable encode
    encrypt end enforce enqueue enroll ensure enter escape estimate evaluate exchange exclude
    execute exercise exit expand expire extend extract fetch fill filter finalize find finish flip
    flush force format forward freeze fulfil fulfill fund generate get give grant halt handle
    harvest hash include increase increment indicate initialise initialize initiate inject insert
    install invalidate invest invoke issue join kick kill launch leave lend link liquidate load
    lock make manage mark match measure merge migrate mint modify move multiply nominate normalize
    notify obtain open override overwrite pack parse pause pay perform permit pick place poke pop
    populate predict prepare prevent preview process produce promote propose prove provide prune
    publish pull purchase push put query queue quote raise read reallocate rebalance rebase
    recalculate receive reclaim record recover redeem reduce refresh refund register reinvest
    reject relay release remove rename renew renounce repay replace report request require rescue
    reserve reset resize resolve restake restore restrict resume retire retrieve retry return
    reveal reverse revert revoke roll rotate round route run save scale schedule search seize
    select sell send serialize set settle shift show sign simulate skim skip slash slice sort
    specify spend split sponsor stake start stop store submit subscribe subtract supply suspend
    swap sweep switch sync synchronize take tell terminate throw toggle track trade transfer
    transform translate trigger trim truncate try turn unblock unbond undelegate unfreeze uninstall
    unlink unlock unpack unpause unregister unset unstake unsubscribe unwind unwrap update upgrade
    use validate verify vest veto vote whitelist wipe withdraw wrap write""".split()
)
_IRREGULAR_PARTICIPLES = dict(
    pair.split(":")
    for pair in """begin:begun bind:bound broadcast:broadcast build:built buy:bought cast:cast
    choose:chosen draw:drawn find:found freeze:frozen give:given leave:left lend:lent make:made
    override:overridden overwrite:overwritten pay:paid put:put read:read repay:repaid reset:reset
    run:run sell:sold send:sent set:set show:shown spend:spent split:split sweep:swept take:taken
    tell:told throw:thrown unfreeze:unfrozen unset:unset unwind:unwound withdraw:withdrawn
    write:written get:read downcast:downcast""".split()
)
_DOUBLING = re.compile(
    r"(?:ban|cancel|commit|drop|emit|flip|fulfil|permit|pop|skim|skip|stop|submit|swap|transfer"
    r"|trim|wrap)$"
)
NOUN_OF_VERB = {
    verb: verb
    for verb in """deposit mint burn transfer swap claim vote call purchase trade upgrade update
    refund rebalance harvest exit permit sweep request sync bid""".split()
} | dict(
    pair.split(":")
    for pair in """withdraw:withdrawal migrate:migration redeem:redemption liquidate:liquidation
    settle:settlement approve:approval execute:execution repay:repayment donate:donation
    cancel:cancellation initialize:initialization register:registration delegate:delegation
    deploy:deployment distribute:distribution convert:conversion verify:verification
    validate:validation recover:recovery pay:payment""".split()
)
EVENT_OPENERS = frozenset(
    """set update add remove change create cancel execute register grant revoke modify enable
    disable delete finalize initiate accept reject""".split()
)
"""Verbs that cannot be taken for a noun at the start of an event's name, as `reserve` can."""
_OPPOSITES = [
    [{stem(word) for word in side.split(",")} for side in pair.split("/")]
    for pair in """add,insert/remove,delete,subtract,sub min,minimum,smallest/max,maximum,largest
    increase,increment/decrease,decrement,reduce deposit/withdraw,withdrawn mint/burn buy/sell
    lock/unlock pause/unpause,resume enable/disable grant/revoke open/close start/end,stop
    before/after encode/decode wrap/unwrap stake/unstake borrow/repay up/down first/last
    upper/lower input/output old,previous/new mul,multiply/div,divide freeze/unfreeze
    register/unregister,deregister activate/deactivate include/exclude left/right pack/unpack
    source,src/destination,dst sender/recipient,receiver signed/unsigned install/uninstall
    valid/invalid long/short push/pop token0,amount0/token1,amount1 read/write""".split()
]


def third_person(verb: str) -> str:
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search("(?:[sxzo]|[cs]h)$", verb) else "s")


def participle(verb: str) -> str:
    if verb in _IRREGULAR_PARTICIPLES:
        return _IRREGULAR_PARTICIPLES[verb]
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ied"
    return (verb + verb[-1] if _DOUBLING.search(verb) else verb.removesuffix("e")) + "ed"


VERB_OF_THIRD_PERSON = {third_person(verb): verb for verb in VERBS}
VERB_OF_PARTICIPLE = {participle(verb): verb for verb in sorted(VERBS)} | {"canceled": "cancel"}


def contradicts(name_words: list[str], sentence_words: list[str]) -> bool:
    """Whether the sentence takes the other side than the name, as "removes" does for `addPool`."""
    named, said = set(map(stem, name_words)), set(map(stem, sentence_words))
    return any(
        named & ours and said & theirs and not named & theirs and not said & ours
        for pair in _OPPOSITES
        for ours, theirs in (pair, pair[::-1])
    )
