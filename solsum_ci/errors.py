"""The one exception whose message is meant for users."""


class SolsumError(Exception):
    """The tool cannot do its job. The message names the cause and, where known, the remedy."""
