"""The nearmiss client, and reward functions for verl and TRL.

This is one file so that it works when copied alone. verl runs it without an entry in `sys.modules`, which rules out
dataclasses, and Ray pickles its globals, which rules out a lock or a socket at module level.
"""

from __future__ import annotations

import asyncio
import http.client
import importlib
import inspect
import json
import logging
import os
import random
import re
import socket
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any, Literal, TypedDict
from urllib.parse import urlsplit

# Far below the server's limits, so that many trainers fit in its queue and a retry repeats little.
BATCH_ITEMS = 128
BATCH_BYTES = 8 << 20
CLIENT_SETTINGS = ("url", "token", "timeout", "retry_for", "connections")
REWARD_OPTIONS = ("reward", "stepwise", "error_rates", "penalties", "speed_bonus")
RUN_OPTIONS = ("language", "suite", "time_limit_ms", "compare", "max_timeouts", "stop_at_first_failure", "coverage")
GRADE_OPTIONS = (*REWARD_OPTIONS, *RUN_OPTIONS, "reasoning_open", "group", "cache", "record")
MIXED_SETTINGS = ("fallback", "code_sources")
VERL_EXTRAS = ("reward_router_address", "reward_model_tokenizer")
# `problem` is last because open-r1 datasets keep the statement there.
TRL_COLUMNS = ("verification_info", "ground_truth", "reward_model", "problem")
SIGNALS = ("hard_coded", "tampering")
_OPENS_REASONING = r"(<(seed:)?think>|\[THINK\]|◁think▷|<\|channel\|>analysis<\|message\|>)\Z"
_TEST_KEYS = {"inputs", "input", "test_cases", "assert_case", "functional", "pytest", "test_code"}
# A reference, LiveCodeBench's packed tests, or JSON that holds tests.
_TESTS_TEXT = r'[A-Za-z][\w.-]*:\S|eJ[\w+/]{40}|\s*[\[{"].*?(\bassert\b|"(' + "|".join(_TEST_KEYS) + r')\\*"\s*:)'


class _Reply(TypedDict):
    reward: float
    verdict: str
    passed: int
    total: int
    suite: int | None
    tests: list[dict[str, Any]]
    signals: list[str]


class GradeReply(_Reply, total=False):
    public: dict[str, int]
    feedback: str
    executed_lines: list[int] | None
    code_span: list[int] | None
    missing_module: str
    checker_crashed: bool


class NearmissError(Exception):
    """A fault of the request or of the service. `code` is the server's, or `unavailable` if it did not answer."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code, self.message = code, message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


def _plain(value: Any) -> Any:
    """What JSON can hold of the numpy values and configuration nodes that trainers hand over."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")


def _error_of(reply: Any, otherwise: NearmissError) -> NearmissError:
    try:
        return NearmissError(reply["error"]["code"], reply["error"]["message"])
    except (KeyError, TypeError):
        return otherwise


class _Item:
    """One grade request on its way. Its future holds a failure as a result, so that it spares its neighbours."""

    def __init__(self, request: Mapping[str, Any]) -> None:
        self.body = json.dumps(request, default=_plain, separators=(",", ":")).encode()
        self.future: Future[GradeReply | NearmissError] = Future()


class _Sender:
    """One process's queue, threads and connections. What waits while all threads are busy goes out as one batch."""

    def __init__(self, client: Client) -> None:
        self.pid = os.getpid()
        self._client = client
        self._lock = threading.Lock()
        self._waiting: deque[_Item] = deque()
        self._idle: list[http.client.HTTPConnection] = []
        self._threads = 0

    def submit(self, items: list[_Item]) -> None:
        with self._lock:
            self._waiting.extend(items)
            for _ in range(min(len(items), self._client.connections - self._threads)):
                threading.Thread(target=self._drain, name="nearmiss", daemon=True).start()
                self._threads += 1

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def _drain(self) -> None:
        while batch := self._take():
            try:
                self._deliver(batch)
            except Exception as error:  # No caller may be left waiting.
                for item in batch:
                    if not item.future.done():
                        item.future.set_result(NearmissError("internal", f"the client failed: {error!r}"))

    def _take(self) -> list[_Item]:
        """The next batch. An empty one retires the calling thread."""
        batch: list[_Item] = []
        size = 0
        with self._lock:
            while self._waiting and len(batch) < BATCH_ITEMS:
                size += len(self._waiting[0].body)
                if batch and size > BATCH_BYTES:
                    break
                item = self._waiting.popleft()
                if item.future.set_running_or_notify_cancel():
                    batch.append(item)
            if not batch:
                self._threads -= 1
        return batch

    def _deliver(self, batch: list[_Item]) -> None:
        """Settles every item, sending again those whose failure may pass."""
        patience = dict.fromkeys(("unavailable", "internal"), self._client.retry_for)
        patience["overloaded"] = self._client.timeout
        first_seen: dict[str, float] = {}
        backoff = 0.1
        while True:
            results, retry_after = self._attempt(batch)
            now, again, cause = time.monotonic(), [], None
            for item, result in zip(batch, results):
                if isinstance(result, NearmissError):
                    if now - first_seen.setdefault(result.code, now) < patience.get(result.code, 0):
                        again.append(item)
                        cause = result
                        continue
                item.future.set_result(result)
            if cause is None:
                return
            if cause.code != "overloaded" and backoff == 0.1:
                logging.getLogger("nearmiss").warning("%s; retrying for %g s", cause, self._client.retry_for)
            time.sleep(min(max(backoff, retry_after), patience[cause.code]) * random.SystemRandom().uniform(1, 1.5))
            batch, backoff = again, min(backoff * 2, 5)

    def _attempt(self, batch: list[_Item]) -> tuple[Sequence[GradeReply | NearmissError], float]:
        """A result for each item, and the seconds that the server asks to wait before a retry."""
        try:
            response, text = self._post(b'{"items":[' + b",".join(item.body for item in batch) + b"]}")
        except (OSError, http.client.HTTPException) as error:
            return [NearmissError("unavailable", f"no answer from {self._client.url}: {error!r}")] * len(batch), 0
        try:
            reply = json.loads(text)
        except ValueError:
            reply = None
        header = response.getheader("Retry-After", "")
        retry_after = float(header) if header.isdecimal() else 0
        code = "overloaded" if response.status == 429 else "unavailable" if response.status >= 500 else "bad_reply"
        foreign = NearmissError(code, f"{self._client.url} answered HTTP {response.status}: {text[:200]!r}")
        results = reply.get("results") if response.status == 200 and isinstance(reply, dict) else None
        if isinstance(results, list) and len(results) == len(batch):
            return [result if "reward" in result else _error_of(result, foreign) for result in results], retry_after
        if response.status in (400, 413, 422) and len(batch) > 1:
            # Halving finds the item at fault, or a size that the server and any gateway accept.
            left, left_wait = self._attempt(batch[: len(batch) // 2])
            right, right_wait = self._attempt(batch[len(batch) // 2 :])
            return [*left, *right], max(left_wait, right_wait)
        return [_error_of(reply, foreign)] * len(batch), retry_after

    def _post(self, body: bytes) -> tuple[http.client.HTTPResponse, bytes]:
        url = urlsplit(self._client.url)
        headers = {"Content-Type": "application/json"}
        if self._client.token:
            headers["Authorization"] = f"Bearer {self._client.token}"
        while True:
            with self._lock:
                reused = self._idle.pop() if self._idle else None
            # http.client, unlike urllib, ignores the proxy variables that clusters set for downloads.
            connect = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
            connection = reused or connect(url.netloc, timeout=self._client.timeout)
            try:
                try:
                    connection.request("POST", f"{url.path}/grade/batch", body, headers)
                except (BrokenPipeError, ConnectionResetError):
                    # A server may refuse a body before it has all arrived; its reason can still be read.
                    if connection.sock is None:
                        raise
                response = connection.getresponse()
                text = response.read()
            except (OSError, http.client.HTTPException) as error:
                connection.close()
                if reused and not isinstance(error, socket.timeout):
                    continue  # The server closed it while it was idle.
                raise
            if response.status == 200:
                with self._lock:
                    self._idle.append(connection)
            else:
                connection.close()
            return response, text


class Client:
    """Grades on a nearmiss server. It may be shared by threads and event loops, forked and pickled.

    `url` and `token` default to NEARMISS_URL and NEARMISS_TOKEN. `timeout` is the seconds to wait for a reply or for
    room in the server's queue, and `retry_for` the seconds to keep trying a server that is down or failing.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        timeout: float = 600,
        retry_for: float = 60,
        connections: int = 16,
    ) -> None:
        self.url = (url or os.environ.get("NEARMISS_URL") or "http://127.0.0.1:8700").rstrip("/")
        self.token = str(os.environ.get("NEARMISS_TOKEN", "") if token is None else token).strip()
        self.timeout, self.retry_for, self.connections = timeout, retry_for, connections
        parts = urlsplit(self.url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or "@" in parts.netloc:
            raise ValueError("url must look like http://HOST:PORT, with the token given apart")
        if not (self.token.isascii() and self.token.isprintable()):
            raise ValueError("token must be printable ASCII")
        if connections < 1 or timeout <= 0:
            raise ValueError("connections and timeout must be positive")
        self._sender = _Sender(self)

    def grade(self, problem: str | Mapping[str, Any] | None = None, **request: Any) -> GradeReply:
        """Grades one solution, or raises NearmissError. The keywords are the fields of `POST /grade`."""
        return _or_raise(self.grade_batch([request if problem is None else {"problem": problem, **request}])[0])

    async def grade_async(self, problem: str | Mapping[str, Any] | None = None, **request: Any) -> GradeReply:
        results = await self.grade_batch_async([request if problem is None else {"problem": problem, **request}])
        return _or_raise(results[0])

    def grade_batch(self, requests: Iterable[Mapping[str, Any]]) -> list[GradeReply | NearmissError]:
        """Grades any number of requests, and returns a reply or an error for each, in order."""
        futures = self._submit(requests)
        try:
            return [future.result() for future in futures]
        finally:
            for future in futures:
                future.cancel()  # After an interrupt, what has not been sent is dropped.

    async def grade_batch_async(self, requests: Iterable[Mapping[str, Any]]) -> list[GradeReply | NearmissError]:
        return list(await asyncio.gather(*map(asyncio.wrap_future, self._submit(requests))))

    def close(self) -> None:
        """Closes idle connections. The client can still be used."""
        self._own_sender().close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type[Client], tuple[Any, ...]]:
        return Client, tuple(getattr(self, name) for name in CLIENT_SETTINGS)

    def _submit(self, requests: Iterable[Mapping[str, Any]]) -> list[Future[GradeReply | NearmissError]]:
        items = [_Item(request) for request in requests]
        self._own_sender().submit(items)
        return [item.future for item in items]

    def _own_sender(self) -> _Sender:
        # A forked child must not use its parent's sockets, and has none of its threads.
        if self._sender.pid != os.getpid():
            self._sender = _Sender(self)
        return self._sender


def _or_raise(result: GradeReply | NearmissError) -> GradeReply:
    if isinstance(result, NearmissError):
        raise NearmissError(result.code, result.message)  # A copy, as one error may reach many threads.
    return result


_clients: dict[tuple[tuple[str, Any], ...], Client] = {}


def _shared_client(settings: Mapping[str, Any]) -> Client:
    key = tuple((name, settings[name]) for name in CLIENT_SETTINGS if settings.get(name) is not None)
    return _clients.get(key) or _clients.setdefault(key, Client(**dict(key)))


def _check_settings(settings: Mapping[str, Any], *also: str) -> None:
    if unknown := settings.keys() - {*CLIENT_SETTINGS, *GRADE_OPTIONS, *also}:
        raise TypeError(f"unknown settings: {', '.join(sorted(unknown))}")


def _unwrap(tests: Any) -> Any:
    return tests["ground_truth"] if isinstance(tests, Mapping) and "ground_truth" in tests else tests


def _said_in(message: Mapping[str, Any]) -> str:
    content = message.get("content") or ""
    text = content if isinstance(content, str) else "".join(part.get("text") or "" for part in content)
    calls = (json.dumps(call, default=_plain).replace("<", "\\u003c") for call in message.get("tool_calls") or ())
    return text + "".join(f"\n<tool_call>{call}</tool_call>" for call in calls)


def _request(completion: Any, tests: Any, settings: Mapping[str, Any], prompt: Any = None) -> dict[str, Any]:
    """`tests` is a problem reference, or what a dataset keeps in its row, as an object or as JSON text."""
    tests = _unwrap(tests)
    if isinstance(tests, str) and not tests.lstrip().startswith(("{", "[", '"')) and ":" in tests:
        field = "problem"
        if settings.get("suite") is not None:
            tests = re.sub(r"@\d+\Z", "", tests)  # The setting wins over the version that an export wrote.
    else:
        field = "verification_info" if isinstance(tests, Mapping) and "test_cases" in tests else "ground_truth"
    options = {name: settings[name] for name in GRADE_OPTIONS if settings.get(name) is not None}
    if isinstance(prompt, str) and re.search(_OPENS_REASONING, prompt.rstrip()[-50:]):
        options.setdefault("reasoning_open", True)
    if not isinstance(completion, str):
        own = [message for message in completion if message.get("role", "assistant") == "assistant"]
        if any(message.get(key) for message in own for key in ("reasoning_content", "reasoning", "thinking")):
            options.pop("reasoning_open", None)  # The trainer has already taken the reasoning out.
        completion = "\n<tool_response></tool_response>\n".join(map(_said_in, own))
    return {field: tests, "completion": completion, **options}


def _over_row(settings: Mapping[str, Any], **row: Any) -> dict[str, Any]:
    """The settings, and the row's own values where they are silent."""
    own = {name: value for name, value in row.items() if value and isinstance(value, str)}
    return {**own, **{name: value for name, value in settings.items() if value is not None}}


def _is_code(tests: Any, source: Any, settings: Mapping[str, Any]) -> bool:
    """Whether a row is ours to grade. With no fallback, one that holds no tests is an error and never a reward."""
    if not settings.get("fallback"):
        return True
    if (sources := settings.get("code_sources")) is not None:
        return source in ([sources] if isinstance(sources, str) else sources)
    tests = _unwrap(tests)
    if isinstance(tests, Mapping):
        return any(tests.get(key) is not None for key in _TEST_KEYS)
    return bool(re.match(_TESTS_TEXT, tests if isinstance(tests, str) else json.dumps(tests, default=_plain), re.S))


def _fallback(settings: Mapping[str, Any]) -> Callable[..., Any]:
    """A function, or `MODULE:NAME` where the settings come from a configuration file."""
    function = settings["fallback"]
    if isinstance(function, str):
        module, _, name = function.partition(":")
        function = getattr(importlib.import_module(module), name)
    return function  # type: ignore[no-any-return]


def figures_of(reply: GradeReply) -> dict[str, float]:
    """What trainers log beside a reward."""
    signals = {name: float(name in reply["signals"]) for name in SIGNALS}
    return {"acc": float(reply["verdict"] == "accepted"), "pass_rate": reply["passed"] / reply["total"], **signals}


def _verl_request(row: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, Any] | None:
    # verl may add keywords of its own, so a misspelt setting cannot be an error.
    for name in settings.keys() - {*CLIENT_SETTINGS, *GRADE_OPTIONS, *MIXED_SETTINGS, *VERL_EXTRAS}:
        warnings.warn(f"nearmiss ignores the keyword {name!r}", stacklevel=1)
    info = row["extra_info"] if isinstance(row["extra_info"], Mapping) else {}
    if info.get("nearmiss_fault"):
        raise NearmissError(*json.loads(info["nearmiss_fault"]))
    if not _is_code(row["ground_truth"], row["data_source"], settings):
        return None
    return _request(row["solution_str"], row["ground_truth"], _over_row(settings, language=info.get("language")))


def _verl_row(*values: Any) -> dict[str, Any]:
    return dict(zip(("data_source", "solution_str", "ground_truth", "extra_info"), values))


def _verl_score(reply: GradeReply) -> dict[str, Any]:
    return {"score": float(reply["reward"]), **figures_of(reply), "verdict": reply["verdict"]}


def _verl_other_score(result: Any) -> dict[str, Any]:
    """verl needs the same keys from every sample."""
    given = result if isinstance(result, Mapping) else {"score": result}
    score, acc = float(given["score"]), float(given["acc" if "acc" in given else "score"])
    return {"score": score, "acc": acc, "pass_rate": acc, **dict.fromkeys(SIGNALS, 0.0), "verdict": "fallback"}


def compute_score(
    data_source: Any, solution_str: str, ground_truth: Any, extra_info: Any = None, **settings: Any
) -> dict[str, Any]:
    """verl's reward function. verl cannot skip a sample, so a fault raises NearmissError."""
    return compute_score_batch([data_source], [solution_str], [ground_truth], [extra_info], **settings)[0]


async def compute_score_async(
    data_source: Any, solution_str: str, ground_truth: Any, extra_info: Any = None, **settings: Any
) -> dict[str, Any]:
    """`compute_score` that holds no thread, so that a whole step can be in flight."""
    row = _verl_row(data_source, solution_str, ground_truth, extra_info)
    if request := _verl_request(row, settings):
        return _verl_score(await _shared_client(settings).grade_async(**request))
    result = await asyncio.to_thread(_fallback(settings), **row)
    return _verl_other_score(await result if inspect.isawaitable(result) else result)


def compute_score_batch(
    data_sources: Any, solution_strs: Sequence[str], ground_truths: Any, extra_infos: Any = None, **settings: Any
) -> list[dict[str, Any]]:
    """`compute_score` for verl's `batch` reward manager."""
    columns = (data_sources, solution_strs, ground_truths, extra_infos)
    rows = [_verl_row(*(None if it is None else it[i] for it in columns)) for i in range(len(solution_strs))]
    requests = [_verl_request(row, settings) for row in rows]
    results = iter(_shared_client(settings).grade_batch(filter(None, requests)))
    return [
        _verl_score(_or_raise(next(results))) if request else _verl_other_score(_fallback(settings)(**row))
        for row, request in zip(rows, requests)
    ]


class TrlReward:
    """A reward function for TRL. Its settings are given here, as the call's keywords are the dataset's columns.

    `column` names the column with each row's tests or problem reference. A row where it is None gets None, or the
    reward of `fallback`. With `on_error="none"`, a row that cannot be graded gets None.
    """

    def __init__(self, column: str | None = None, on_error: Literal["raise", "none"] = "raise", **settings: Any):
        _check_settings(settings, *MIXED_SETTINGS)
        if on_error not in ("raise", "none"):
            raise ValueError('on_error must be "raise" or "none"')
        self.__name__ = "nearmiss"
        self._columns = (column,) if column else TRL_COLUMNS
        self._on_error, self._settings = on_error, settings

    def __call__(self, completions: Sequence[Any], **columns: Any) -> list[float | None]:
        requests = self._requests(completions, columns)
        results = _shared_client(self._settings).grade_batch(filter(None, requests))
        return self._rewards(requests, results, self._others(requests, completions, columns), columns)

    async def nearmiss_async(self, completions: Sequence[Any], **columns: Any) -> list[float | None]:
        """The same as a coroutine function, which TRL runs beside its other async rewards and logs by this name."""
        requests = self._requests(completions, columns)
        results = await _shared_client(self._settings).grade_batch_async(filter(None, requests))
        others = await asyncio.to_thread(self._others, requests, completions, columns)
        return self._rewards(requests, results, await others if inspect.isawaitable(others) else others, columns)

    def _requests(self, completions: Sequence[Any], columns: Mapping[str, Any]) -> list[dict[str, Any] | None]:
        rows = next((columns[name] for name in self._columns if name in columns), None)
        if rows is None or len(rows) != len(completions):
            raise ValueError(f"nearmiss needs a column {' or '.join(self._columns)}, with a value for each completion")
        step = str(getattr(columns.get("trainer_state"), "global_step", ""))
        details = (columns.get(name, [None] * len(rows)) for name in ("prompts", "language", "data_source"))
        return [
            _request(completion, tests, _over_row(self._settings, language=language, group=step), prompt)
            if tests is not None and _is_code(tests, source, self._settings)
            else None
            for completion, tests, prompt, language, source in zip(completions, rows, *details)
        ]

    def _others(self, requests: Sequence[object], completions: Sequence[Any], columns: Mapping[str, Any]) -> Any:
        """The rewards of the rows that are not code. The fallback is called as TRL would call it on those alone."""
        kept = [at for at, request in enumerate(requests) if not request]
        if not kept or not self._settings.get("fallback"):
            return [None] * len(kept)
        given = {"completions": list(completions), **columns}
        lists = {name: [it[at] for at in kept] for name, it in given.items() if isinstance(it, list)}
        return _fallback(self._settings)(**{**given, **lists})

    def _rewards(
        self,
        requests: Sequence[object],
        results: list[GradeReply | NearmissError],
        others: Iterable[float | None],
        columns: Mapping[str, Any],
    ) -> list[float | None]:
        if errors := [result for result in results if isinstance(result, NearmissError)]:
            if self._on_error == "raise":
                raise errors[0]
            logging.getLogger("nearmiss").warning("%d completions get no reward; first: %s", len(errors), errors[0])
        if log := columns.get("log_metric"):
            figures = [figures_of(result) for result in results if not isinstance(result, NearmissError)]
            for name in ("acc", *SIGNALS):  # Every process must log the same names, even with no rows of code.
                log(f"nearmiss/{name}", sum(row[name] for row in figures) / max(1, len(figures)))
        ours = (None if isinstance(result, NearmissError) else float(result["reward"]) for result in results)
        theirs = iter(others)
        return [next(ours) if request else next(theirs) for request in requests]


trl_reward = TrlReward()
