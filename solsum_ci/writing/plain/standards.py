"""What the functions and events of the common ERCs mean.

`{0}` is the first parameter. A pattern gives the names that each parameter may have, which keeps
a function that only shares its name and types with a standard's from being taken for it.
"""

# ruff: noqa: E501
import re

from solsum_ci.source.declarations import Declaration
from solsum_ci.transformer.wording import SUMMARY, Slot

_PARAMS = {
    "from": ("address", "from|sender|src", "The address that the tokens come from"),
    "to": ("address", "to|recipient|dst|receiver", "The address that receives the tokens"),
    "owner": ("address", "owner|account|holder|user|who", "The address of the token owner"),
    "spender": ("address", "spender", "The address of the spender"),
    "operator": ("address", "operator", "The address of the operator"),
    "amount": ("uint256", "amount|value|wad", "The amount of tokens"),
    "token": ("uint256", "tokenid|id", "The ID of the token"),
    "id": ("uint256", "id", "The ID of the token"),
    "data": ("bytes", "data", "Additional data"),
    "approved": ("bool", "approved", "Whether the operator is approved"),
    "interface": ("bytes4", "interfaceid", "The ERC-165 identifier of the interface"),
    "role": ("bytes32", "role", "The identifier of the role"),
    "account": ("address", "account", "The address of the account"),
    "assets": ("uint256", "assets", "The amount of assets"),
    "shares": ("uint256", "shares", "The amount of shares"),
}
_TABLE = """
balanceOf(owner) | Returns the token balance of {0} | The token balance
balanceOf(owner id) | Returns the balance of {0} in token {1} | The token balance
totalSupply() | Returns the total supply of tokens | The total supply
decimals() | Returns the number of decimals | The number of decimals
allowance(owner spender) | Returns the amount of tokens that {1} may spend on behalf of {0} | The remaining allowance
allowance(owner spender id) | Returns the amount of token {2} that {1} may spend on behalf of {0} | The remaining allowance
transfer(to amount) | Transfers {1} tokens to {0} | True if the transfer succeeded
transfer(to id amount) | Transfers {2} of token {1} to {0} | True if the transfer succeeded
transferFrom(from to amount) | Transfers {2} tokens from {0} to {1} | True if the transfer succeeded
transferFrom(from to id amount) | Transfers {3} of token {2} from {0} to {1} | True if the transfer succeeded
transferFrom(from to token) | Transfers token {2} from {0} to {1} |
safeTransferFrom(from to token) | Safely transfers token {2} from {0} to {1} |
safeTransferFrom(from to token data) | Safely transfers token {2} from {0} to {1} |
safeTransferFrom(from to id amount data) | Safely transfers {3} of token {2} from {0} to {1} |
approve(spender amount) | Sets the allowance of {0} to {1} | True if the approval succeeded
approve(spender id amount) | Sets the allowance of {0} for token {1} to {2} | True if the approval succeeded
ownerOf(token) | Returns the owner of token {0} | The address of the owner
getApproved(token) | Returns the address approved for token {0} | The approved address
tokenURI(token) | Returns the URI of token {0} | The token URI
setApprovalForAll(operator approved) | Grants or revokes the approval of {0} to manage all of the tokens |
isApprovedForAll(owner operator) | Returns whether {1} is approved to manage all tokens of {0} | True if the operator is approved
supportsInterface(interface) | Returns whether the contract supports the interface {0} | True if the interface is supported
hasRole(role account) | Returns whether {1} has {0} | True if the account has the role
grantRole(role account) | Grants {0} to {1} |
revokeRole(role account) | Revokes {0} from {1} |
convertToShares(assets) | Converts an amount of assets to shares | The amount of shares
convertToAssets(shares) | Converts an amount of shares to assets | The amount of assets
Transfer(from to amount) | Emitted when {2} tokens are transferred from {0} to {1} |
Transfer(from to token) | Emitted when token {2} is transferred from {0} to {1} |
Approval(owner spender amount) | Emitted when the allowance of {1} over the tokens of {0} is set |
ApprovalForAll(owner operator approved) | Emitted when {0} grants or revokes the approval of {1} |
"""
_ENTRIES = [
    (name, params.split(), summary, result.strip())
    for name, params, summary, result in re.findall(r"(\w+)\((.*)\) \| (.*) \|(.*)", _TABLE)
]


def standard_sentences(declaration: Declaration) -> dict[Slot, str]:
    """Empty unless the declaration is one of a standard's."""
    params, returns = declaration.params, declaration.returns
    for name, roles, summary, result in _ENTRIES:
        if name != declaration.name or len(roles) != len(params):
            continue
        expected = [_PARAMS[role] for role in roles]
        if declaration.kind in ("function", "event") and all(
            re.sub("^uint$", "uint256", param.type) == type_name
            and re.fullmatch(names, param.name.strip("_").lower())
            for param, (type_name, names, _) in zip(params, expected, strict=True)
        ):
            sentences = {SUMMARY: summary.format(*(f"`{param.name}`" for param in params))}
            sentences |= {Slot("param", index): text for index, (*_, text) in enumerate(expected)}
            if (
                result
                and len(returns) == 1
                and result.startswith("True") == (returns[0].type == "bool")
            ):
                sentences[Slot("return")] = result
            return sentences
    return {}
