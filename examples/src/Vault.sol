// SPDX-License-Identifier: AGPL-3.0-only
pragma solidity ^0.8.20;

import {IToken} from "./interfaces/IToken.sol";
import {IVault} from "./interfaces/IVault.sol";
import {Owned} from "./Owned.sol";

/// @notice Holds one token for its depositors, and takes a fee on the way out.
contract Vault is IVault, Owned {
    uint256 public constant MAX_FEE = 500;

    IToken public immutable token;
    uint256 public withdrawalFee;
    mapping(address => uint256) private balances;

    event WithdrawalFeeUpdated(uint256 newFee);

    error FeeTooHigh();
    error TransferFailed();

    constructor(IToken token_) {
        token = token_;
    }

    function deposit(uint256 amount) external {
        if (amount == 0) revert ZeroAmount();
        balances[msg.sender] += amount;
        emit Deposited(msg.sender, amount);
        if (!token.transferFrom(msg.sender, address(this), amount)) revert TransferFailed();
    }

    function withdraw(uint256 amount, address recipient) external returns (uint256 fee) {
        uint256 available = balances[msg.sender];
        if (amount > available) revert InsufficientBalance(available);
        fee = calculateFee(amount);
        balances[msg.sender] = available - amount;
        balances[owner] += fee;
        emit Withdrawn(msg.sender, recipient, amount);
        if (!token.transfer(recipient, amount - fee)) revert TransferFailed();
    }

    function setWithdrawalFee(uint256 newFee) external onlyOwner {
        if (newFee > MAX_FEE) revert FeeTooHigh();
        withdrawalFee = newFee;
        emit WithdrawalFeeUpdated(newFee);
    }

    function getBalance(address account) external view returns (uint256) {
        return balances[account];
    }

    /// @notice The fee on a withdrawal, rounded down.
    /// @param amount The amount to withdraw.
    function calculateFee(uint256 amount) public view returns (uint256) {
        return amount * withdrawalFee / 10_000;
    }
}
