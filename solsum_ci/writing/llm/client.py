"""Asks an OpenAI-compatible endpoint, within a budget, and caches what it answers."""

import json
import threading
from typing import Any, NamedTuple

import openai

from solsum_ci.analysis.cache import digest, read_entry, write_entry

_MAX_REPLY_TOKENS = 2000
_CHARACTERS_PER_TOKEN = 3
_IMAGE_TOKENS = 1500
_FAILURES_IN_A_ROW = 8


class Endpoint(NamedTuple):
    url: str
    model: str
    key: str
    concurrency: int
    budget: int
    timeout: float

    def __repr__(self) -> str:
        return f"Endpoint({self.model})"


class NoReply(Exception):
    """The message is ours, never the server's: a server may echo the key."""


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # Without a key of its own the library would send OPENAI_API_KEY to any endpoint.
        key = endpoint.key or "none"
        self._client = openai.OpenAI(base_url=endpoint.url, api_key=key, timeout=endpoint.timeout)
        self._lock = threading.Lock()
        self._spent = self._failures = 0

    def ask(self, messages: list[Any], schema: dict[str, Any]) -> dict[str, Any]:
        request = {
            "model": self._endpoint.model,
            "messages": messages,
            "max_completion_tokens": _MAX_REPLY_TOKENS,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "natspec", "strict": True, "schema": schema},
            },
        }
        key = digest(json.dumps([self._endpoint.url, request]).encode())
        if cached := read_entry("replies", key):
            return dict(json.loads(cached))
        reply = _parsed(self._send(request, _estimated_tokens(messages) + _MAX_REPLY_TOKENS))
        write_entry("replies", key, json.dumps(reply).encode())
        return reply

    def _send(self, request: dict[str, Any], reserved: int) -> str:
        with self._lock:
            if self._failures >= _FAILURES_IN_A_ROW:
                raise NoReply("the endpoint kept failing")
            if self._spent + reserved > self._endpoint.budget:
                raise NoReply("the token budget was spent")
            self._spent += reserved
        try:
            completion = self._client.chat.completions.create(**request)
            message, used = (
                completion.choices[0].message,
                getattr(completion.usage, "total_tokens", None),
            )
        except (openai.OpenAIError, ValueError, AttributeError, IndexError, TypeError) as error:
            with self._lock:
                self._failures += 1
                # What timed out may have been paid for.
                self._spent -= 0 if isinstance(error, openai.APITimeoutError) else reserved
            raise NoReply(_cause(error)) from None
        with self._lock:
            self._failures = 0
            self._spent += used - reserved if isinstance(used, int) else 0
        if getattr(message, "refusal", None) or not isinstance(
            getattr(message, "content", None), str
        ):
            raise NoReply("it refused")
        return str(message.content).replace(self._endpoint.key or "\0", "")


def _cause(error: Exception) -> str:
    if isinstance(error, openai.APIStatusError):
        return f"the endpoint answered {error.status_code}"
    if isinstance(error, openai.APITimeoutError):
        return "the request timed out"
    is_unreachable = isinstance(error, openai.APIConnectionError)
    return (
        "the endpoint could not be reached"
        if is_unreachable
        else "the answer was no chat completion"
    )


def _parsed(content: str) -> dict[str, Any]:
    """Endpoints that ignore the schema tend to wrap the object in a fence or in prose."""
    try:
        return dict(json.JSONDecoder().raw_decode(content, content.index("{"))[0])
    except (ValueError, RecursionError):
        raise NoReply("the reply was not JSON") from None


def _estimated_tokens(messages: list[Any]) -> int:
    parts = [
        part
        for m in messages
        for part in ([{"text": m["content"]}] if isinstance(m["content"], str) else m["content"])
    ]
    return sum(
        len(part["text"]) // _CHARACTERS_PER_TOKEN if "text" in part else _IMAGE_TOKENS
        for part in parts
    )
