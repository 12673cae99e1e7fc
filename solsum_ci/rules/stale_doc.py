from solsum_ci.rules.rule import Rule

_EVENT = "/// @notice Emitted when the vent opens.\nevent Opened();\n\n"
_DOCS = "/// @notice Opens the vent.\n/// @dev Emits {Opened}.\n"

RULE = Rule(
    "stale-doc",
    "warning",
    "A comment says what the code does not do",
    "With `--deep`: a comment, own or inherited, claims an event that is never emitted, an error "
    "that is never raised or a restriction on the caller that is not there; names an identifier "
    "that exists nowhere; or was copied from a sibling and still describes it. Negated sentences "
    "are no claims, and what the analysis cannot tell is never held against a comment.",
    wrong=[
        _EVENT + _DOCS + "function vent() external {\n    uint256 width = 1;\n}",
        "/// @notice Opens the vent. Only the owner can call this.\n"
        "function vent() external {\n    uint256 width = 1;\n}",
    ],
    right=[_EVENT + _DOCS + "function vent() external {\n    emit Opened();\n}"],
    is_deep=True,
)
