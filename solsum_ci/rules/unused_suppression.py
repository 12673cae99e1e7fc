from solsum_ci.rules.rule import Rule

# Its faults come from `checking.suppressions`, once the other rules have run.
RULE = Rule(
    "unused-suppression",
    "warning",
    "A suppression hides nothing",
    "A comment that no longer hides a finding would hide the next one unnoticed.",
    wrong=[
        "// solsum: ignore[missing-doc]\n/// @notice Opens the vent.\nfunction vent() external {}"
    ],
    right=["// solsum: ignore[missing-doc]\nfunction vent() external {}"],
)
