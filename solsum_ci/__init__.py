"""Keeps a Solidity repo's NatSpec complete and true."""

__version__ = "0.1.0"
