// SPDX-License-Identifier: AGPL-3.0-only
pragma solidity ^0.8.20;

abstract contract Owned {
    address public owner = msg.sender;

    event OwnerChanged(address indexed newOwner);

    error NotOwner();
    error InvalidOwner();

    modifier onlyOwner() {
        if (msg.sender != owner) revert NotOwner();
        _;
    }

    function setOwner(address newOwner) external onlyOwner {
        if (newOwner == address(0)) revert InvalidOwner();
        owner = newOwner;
        emit OwnerChanged(newOwner);
    }
}
