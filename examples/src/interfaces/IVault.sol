// SPDX-License-Identifier: AGPL-3.0-only
pragma solidity ^0.8.20;

interface IVault {
    event Deposited(address indexed account, uint256 amount);
    event Withdrawn(address indexed account, address indexed recipient, uint256 amount);

    error ZeroAmount();
    error InsufficientBalance(uint256 available);

    function deposit(uint256 amount) external;

    function withdraw(uint256 amount, address recipient) external returns (uint256 fee);

    function getBalance(address account) external view returns (uint256);
}
