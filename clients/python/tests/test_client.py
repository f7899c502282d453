import asyncio
import json
import os
import pickle
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

from examples import COMPLETIONS, HALF_RIGHT, PROBLEM, REWARDS, RIGHT, TESTS
from nearmiss import Client, NearmissError
from relay import Relay


def requests(count):
    return [{"problem": PROBLEM, "completion": COMPLETIONS[i % 3]} for i in range(count)]


def outcomes(results):
    return [result.code if isinstance(result, NearmissError) else result["reward"] for result in results]


def error_body(code):
    return json.dumps({"error": {"code": code, "message": "as scripted"}}).encode()


class Grading(unittest.TestCase):
    def setUp(self):
        self.client = Client()
        self.addCleanup(self.client.close)

    def test_takes_a_reference_or_an_inline_problem(self):
        reply = self.client.grade(PROBLEM, completion=HALF_RIGHT)
        self.assertEqual((reply["reward"], reply["verdict"], reply["suite"]), (0.5, "wrong_answer", 0))
        self.assertEqual(self.client.grade({"tests": TESTS}, code="print(4)", reward="binary")["reward"], 0)

    def test_keeps_big_integers_and_odd_text(self):
        problem = {"entry_point": "f", "tests": [{"args": [10**30, "é\0"], "expected": 10**30 + 2}]}
        self.assertEqual(self.client.grade(problem, code="def f(n, s): return n + len(s)")["verdict"], "accepted")

    def test_a_bad_item_spares_its_batch(self):
        bad = [{"problem": "client:missing", "code": "1"}, {"problem": PROBLEM, "code": 7}]
        first, missing, malformed, last = outcomes(self.client.grade_batch([*requests(1), *bad, *requests(1)]))
        self.assertEqual((first, missing, last), (1, "not_found", 1))
        self.assertIn(malformed, ("bad_request", "invalid_input"))

    def test_a_batch_over_the_servers_limit_comes_back_in_order(self):
        self.assertEqual(outcomes(self.client.grade_batch(requests(600))), REWARDS * 200)
        self.assertEqual(self.client.grade_batch([]), [])

    def test_an_item_over_the_servers_body_limit_is_refused_alone(self):
        huge = {"problem": PROBLEM, "completion": "x" * (3 << 20)}
        self.assertEqual(outcomes(self.client.grade_batch([huge, *requests(3)])), ["too_large", *REWARDS])

    def test_a_wrong_token_is_an_error(self):
        with Client(token="not-it") as client, self.assertRaisesRegex(NearmissError, "^unauthorized"):
            client.grade(PROBLEM, completion=RIGHT)

    def test_bad_settings_are_refused_without_showing_the_token(self):
        for settings in ({"url": "127.0.0.1:1"}, {"url": "http://127.0.0.1/?token=secret"}, {"token": "secret\nb"}):
            with self.assertRaises(ValueError) as caught:
                Client(**settings)
            self.assertNotIn("secret", str(caught.exception))

    def test_threads_each_get_their_own_reply(self):
        with ThreadPoolExecutor(30) as pool:
            self.assertEqual(outcomes(pool.map(lambda item: self.client.grade(**item), requests(90))), REWARDS * 30)

    def test_a_client_and_its_errors_survive_pickling(self):
        (error,) = self.client.grade_batch([{"problem": "client:missing", "code": "1"}])
        client, copy = pickle.loads(pickle.dumps((self.client, error)))
        with client:
            self.assertEqual(client.grade(PROBLEM, completion=RIGHT)["reward"], 1)
        self.assertEqual((copy.code, str(copy)), ("not_found", str(error)))


class Connections(unittest.TestCase):
    def test_calls_share_a_connection_but_a_forked_child_opens_its_own(self):
        with Relay() as relay, Client(relay.url) as client:
            client.grade(PROBLEM, completion=RIGHT)
            child = os.fork()
            if child == 0:
                try:
                    os._exit(0 if client.grade(PROBLEM, completion=HALF_RIGHT)["reward"] == 0.5 else 1)
                finally:
                    os._exit(2)
            self.assertEqual(os.waitpid(child, 0)[1], 0)
            client.grade(PROBLEM, completion=RIGHT)
        before, forked, after = relay.ports
        self.assertEqual(before, after)
        self.assertNotEqual(before, forked)

    def test_waiting_single_calls_go_out_as_batches(self):
        async def step(client):
            return await asyncio.gather(*(client.grade_async(**item) for item in requests(90)))

        with Relay() as relay, Client(relay.url, connections=2) as client:
            self.assertEqual(outcomes(asyncio.run(step(client))), REWARDS * 30)
        self.assertLess(len(relay.batches), 90)
        self.assertLessEqual(len(set(relay.ports)), 2)

    def test_a_stale_connection_is_replaced_without_a_retry(self):
        with Relay(keep_alive=False) as relay, Client(relay.url, retry_for=0) as client:
            self.assertEqual(outcomes(client.grade(**item) for item in requests(3)), REWARDS)

    def test_proxy_variables_are_ignored(self):
        with Relay() as proxy, mock.patch.dict(os.environ, http_proxy=proxy.url, no_proxy=""), Client() as client:
            self.assertEqual(client.grade(PROBLEM, completion=RIGHT)["reward"], 1)
        self.assertEqual(proxy.ports, [])

    def test_a_batch_too_large_for_a_gateway_is_halved(self):
        huge = {"problem": PROBLEM, "completion": "x" * 1000}
        with Relay(max_bytes=400) as relay, Client(relay.url) as client:
            self.assertEqual(outcomes(client.grade_batch([*requests(12), huge])), [*REWARDS * 4, "bad_reply"])


class Retries(unittest.TestCase):
    def test_overload_is_waited_out_for_as_long_as_the_server_asks(self):
        with Relay((429, {"Retry-After": 1}, error_body("overloaded"))) as relay, Client(relay.url, retry_for=0) as c:
            start = time.monotonic()
            self.assertEqual(c.grade(PROBLEM, completion=RIGHT)["reward"], 1)
            self.assertGreaterEqual(time.monotonic() - start, 1)

    def test_a_hang_up_and_a_gateways_error_are_retried(self):
        with Relay(None, (502, {}, b"Bad Gateway")) as relay, Client(relay.url) as client, self.assertLogs("nearmiss"):
            self.assertEqual(outcomes(client.grade_batch(requests(3))), REWARDS)

    def test_only_items_whose_failure_may_pass_are_sent_again(self):
        body = b'{"results":[%s,%s]}' % (error_body("toolchain_missing"), error_body("unavailable"))
        with Relay((200, {}, body)) as relay, Client(relay.url) as client, self.assertLogs("nearmiss"):
            self.assertEqual(outcomes(client.grade_batch(requests(2))), ["toolchain_missing", 0.5])
        self.assertEqual(relay.batches, [2, 1])

    def test_a_server_that_stays_down_is_an_error(self):
        with Relay(*[None] * 20) as relay, Client(relay.url, retry_for=0.2) as client, self.assertLogs("nearmiss"):
            self.assertEqual(outcomes(client.grade_batch(requests(2))), ["unavailable"] * 2)

    def test_a_reply_that_is_not_ours_is_never_a_reward(self):
        for body in (b"<html>", b"[]", b'{"results":[]}', b'{"results":[{}]}', b'{"results":[0]}'):
            with Relay((200, {}, body)) as relay, Client(relay.url) as client, self.assertRaises(NearmissError):
                client.grade(PROBLEM, completion=RIGHT)
