import pytest
from support import OLD_SOLCS, SOLC, sol, write

from solsum_ci.analysis.analyser import analyse
from solsum_ci.analysis.compilation import Builder, Toolchain
from solsum_ci.analysis.compilers import compiler_at
from solsum_ci.source.layout import Layout
from solsum_ci.source.project import Project

SOURCE = sol("""
    interface IToken { function pay(address to) external; function size() external view returns (uint); }
    library Tally {
        struct Count { uint n; }
        event Bumped();
        function bump(Count storage count) internal { count.n++; emit Bumped(); }
    }
    abstract contract Kiln {
        using Tally for Tally.Count;
        address owner; address other; bool open; uint heat; IToken token;
        Tally.Count count;
        mapping(address => bool) potters;
        mapping(bytes32 => mapping(address => bool)) roles;
        bytes32 constant FIRE = keccak256("fire");
        event Fired(); event Cooled();
        error TooHot(); error Denied();

        function _msgSender() internal view returns (address) { return msg.sender; }
        function _checkOwner() internal view { if (_msgSender() != owner) revert Denied(); }
        function _deny() internal pure { revert Denied(); }
        function _checked() internal view returns (bool) { _checkOwner(); return true; }
        function hasRole(bytes32 role, address who) public view returns (bool) { return roles[role][who]; }
        function _checkRole(bytes32 role, address who) internal view { require(hasRole(role, who)); }
        function _slot() internal pure returns (Tally.Count storage $) { assembly { $.slot := 0x7201 } }
        function _hook() internal virtual;
        function _limit(uint value, uint most) internal pure { require(value <= most, TooHot()); }
        function _send(uint value) internal { (bool ok,) = other.call{value: value}(""); require(ok); }
        modifier onlyOwner() { _; }
        modifier guarded() { _checkOwner(); _; }
        modifier onlyRole(bytes32 role) { _checkRole(role, _msgSender()); _; }
        modifier ifOpen() { if (open) _; }

        function byName() external onlyOwner { heat = 1; }
        function byHelper() external guarded { heat = 1; }
        function byRole() external onlyRole(FIRE) {}
        function byMapping() external view { require(potters[msg.sender]); }
        function byEither() external view { require(msg.sender == owner || other == msg.sender); }
        function byLocal() external view { address who = msg.sender; if (who != owner) _deny(); }
        function orOpen() external view { require(open || msg.sender == owner); }
        function shortCircuit() external view { require(open || _checked()); }
        function notZero() external view { require(msg.sender != address(0)); }
        function sometimes() external view { if (open) _checkOwner(); }
        function earlyReturn() external view { if (open) return; _checkOwner(); }
        function skipped() external ifOpen guarded { emit Fired(); }
        function halts() external { assembly { if sload(9) { return(0, 0) } } _checkOwner(); emit Fired(); }
        function seizes() external { owner = msg.sender; _checkOwner(); }
        function reassigned(address who) external view { who = open ? owner : msg.sender; require(who == owner); }
        function inAssembly() external view { assembly { if iszero(eq(caller(), sload(0))) { revert(0, 0) } } }
        function byOrigin() external view { require(tx.origin == owner); }
        function caught() external { try this.byHelper() {} catch {} }
        function hooked() external { _hook(); }

        function limited(uint degrees) external pure { _limit({most: 9, value: degrees}); }
        function afterWrite(uint more) external { heat += more; if (heat > 9) revert TooHot(); }
        function afterChange(uint degrees) external pure { degrees /= 2; require(degrees < 9); }
        function afterCall() external { token.pay(other); require(heat > 0); }
        function nested(uint a) external view { if (open) { if (a > 1) revert TooHot(); } }
        function precedence(uint a, uint b) external pure { require((a + b) * 2 > a - (b - 1), "no"); }
        function inLoop(uint[] calldata all) external pure { for (uint i; i < all.length; i++) require(all.length < 2); }
        function never() external pure { _deny(); }

        function bothBranches() external { if (open) emit Fired(); else { emit Fired(); emit Cooled(); } }
        function throughLibrary() external { count.bump(); }
        function throughPointer() external { Tally.Count storage mine = count; mine.n = 2; }
        function namespaced() external { _slot().n = 1; }
        function logs() external { assembly { log1(0, 0, sload(0)) } }
        function recursive(uint n) public { if (n > 0) recursive(n - 1); emit Fired(); }
        function pays() external payable { _send(msg.value); }
        function paysNothing() external { _send(0); }
        function twice() external view { _checkOwner(); _checkOwner(); token.size(); }
    }
""")


def facts_of(folder, source, solc=SOLC):
    write({"Kiln.sol": source}, folder)
    project = Project(Layout(folder))
    builder = Builder(project, Toolchain([compiler_at(solc)]))
    analysis = analyse(builder, [project.file(folder / "Kiln.sol")], lambda text: None)
    assert not analysis.failures
    assert not analysis.problems
    return {declaration.name: facts for declaration, facts in analysis.facts.items()}


@pytest.fixture(scope="module")
def facts(tmp_path_factory):
    return facts_of(tmp_path_factory.mktemp("facts"), SOURCE)


@pytest.mark.parametrize(
    ("name", "guards"),
    [
        ("byHelper", [("is", "owner")]),
        ("byLocal", [("is", "owner")]),
        ("byRole", [("role", "FIRE")]),
        ("byMapping", [("meets", "potters[msg.sender]")]),
        ("byEither", [("is", "owner"), ("is", "other")]),
    ],
)
def test_restrictions(name, guards, facts):
    assert (facts[name].restricted, facts[name].guards) == ("yes", [guards])


@pytest.mark.parametrize("name", ["byName", "notZero", "bothBranches"])
def test_open_to_anyone(name, facts):
    assert facts[name].restricted == "no"


@pytest.mark.parametrize(
    "name",
    """orOpen shortCircuit sometimes earlyReturn skipped halts seizes reassigned inAssembly byOrigin
    caught hooked""".split(),
)
def test_what_is_not_sure_is_unknown(name, facts):
    assert (facts[name].restricted, facts[name].guards) == ("unknown", [])


@pytest.mark.parametrize(
    ("name", "conditions"),
    [
        ("limited", [("TooHot", "degrees > 9")]),
        ("precedence", [('"no"', "(a + b) * 2 <= a - (b - 1)")]),
        ("orOpen", [("", "!open && msg.sender != owner")]),
        *((name, []) for name in ("afterWrite", "afterChange", "afterCall", "nested", "inLoop")),
    ],
)
def test_conditions_are_stated_only_if_true_at_the_start(name, conditions, facts):
    assert [revert[:2] for revert in facts[name].reverts if revert.condition] == conditions


def test_errors(facts):
    assert [revert.error for revert in facts["nested"].reverts] == ["TooHot"]
    assert facts["nested"].reverts_complete
    assert not facts["pays"].reverts_complete
    assert facts["never"].always_reverts
    assert not facts["sometimes"].always_reverts


def test_events(facts):
    assert facts["bothBranches"].events == {"Fired": True, "Cooled": False}
    assert facts["throughLibrary"].events == {"Bumped": True}
    assert facts["skipped"].events == facts["halts"].events == {"Fired": False}
    assert "Fired" in facts["recursive"].events
    assert [facts[name].events_complete for name in ("byName", "logs", "hooked")] == [
        True,
        False,
        False,
    ]


def test_state(facts):
    assert facts["throughLibrary"].writes == facts["throughPointer"].writes == ["count"]
    assert (facts["byHelper"].reads, facts["byHelper"].writes) == (["owner"], ["heat"])
    assert facts["byHelper"].state_complete
    assert (facts["namespaced"].writes, facts["namespaced"].state_complete) == ([], False)


def test_ether_and_calls(facts):
    assert (facts["pays"].receives_ether, facts["pays"].sends_ether) == ("yes", "yes")
    assert (facts["paysNothing"].receives_ether, facts["paysNothing"].sends_ether) == ("no", "no")
    assert facts["hooked"].sends_ether == "unknown"
    calls = [(call.name, call.kind, call.times) for call in facts["twice"].calls]
    assert calls == [("Kiln._checkOwner", "internal", 2), ("IToken.size", "external", 1)]


def test_virtual_calls_resolve_in_the_contract_at_hand(tmp_path):
    facts = facts_of(
        tmp_path,
        sol("""
        contract Base {
            address owner;
            modifier gate() virtual { require(msg.sender == owner); _; }
            function _check() internal view virtual { require(msg.sender == owner); }
            function _run() internal view gate { _check(); }
            function inBase() external view { _run(); }
        }
        contract Heir is Base {
            modifier gate() override { _; }
            function _check() internal view override {}
            function inHeir() external view { _run(); }
            function viaSuper() external view { super._check(); }
        }
    """),
    )
    assert [facts[name].restricted for name in ("inBase", "inHeir", "viaSuper")] == [
        "yes",
        "no",
        "yes",
    ]


def test_super_runs_with_the_overrides_and_in_the_order_of_the_heir(tmp_path):
    source = sol("""
        contract Base {
            event Fired(); event Cooled(); event Glazed();
            function fire() public virtual { _announce(); }
            function _announce() internal virtual { emit Fired(); }
            bool hot;
            function isHot() public view virtual returns (bool) { return hot; }
        }
        contract Plain is Base { function fire() public virtual override { super.fire(); } }
        contract Cool is Plain {
            function _announce() internal override { emit Cooled(); }
            function overridden() external { super.fire(); }
            function isHot() public pure override returns (bool) { return false; }
            function open() external view { if (super.isHot()) revert("hot"); }
        }
        contract Glaze is Base { function fire() public virtual override { emit Glazed(); super.fire(); } }
        contract Both is Glaze, Plain {
            function fire() public override(Glaze, Plain) {}
            function diamond() external { super.fire(); }
        }
    """)
    facts = facts_of(tmp_path, source)
    assert facts["overridden"].events == {"Cooled": True}
    assert facts["diamond"].events == {"Fired": True, "Glazed": True}
    assert "isHot()" not in [revert.condition for revert in facts["open"].reverts]


def test_solidity_0_4(tmp_path):
    source = """pragma solidity ^0.4.24;
    contract Kiln {
        address owner; event Fired();
        function Kiln() public { owner = msg.sender; }
        function fire() public { if (msg.sender != owner) throw; Fired(); owner.call.value(1)(); }
    }"""
    fire = facts_of(tmp_path, source, OLD_SOLCS[0])["fire"]
    assert (fire.guards, fire.events, fire.sends_ether) == (
        [[("is", "owner")]],
        {"Fired": True},
        "yes",
    )
