"""A loopback gateway in front of the real server, which counts what passes and can misbehave."""

import http.client
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Relay(ThreadingHTTPServer):
    """Each of `faults` answers one request: a status, headers and body, or None to hang up."""

    request_queue_size = 64

    def __init__(self, *faults, max_bytes=None, keep_alive=True):
        super().__init__(("127.0.0.1", 0), Handler)
        self.faults, self.max_bytes, self.keep_alive = list(faults), max_bytes, keep_alive
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.batches, self.ports = [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        relay = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        relay.batches.append(len(json.loads(body)["items"]))
        relay.ports.append(self.client_address[1])
        if relay.max_bytes and len(body) > relay.max_bytes:
            answer = (413, {}, b"<h1>Too large</h1>")
        else:
            answer = relay.faults.pop(0) if relay.faults else self.forward(body)
        self.close_connection = answer is None or not relay.keep_alive
        if answer:
            status, headers, text = answer
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(text)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text)

    def forward(self, body):
        connection = http.client.HTTPConnection(urlsplit(os.environ["NEARMISS_URL"]).netloc)
        headers = {name: self.headers[name] for name in ("Content-Type", "Authorization")}
        connection.request("POST", self.path, body, headers)
        response = connection.getresponse()
        text = response.read()
        connection.close()
        return response.status, {}, text

    def log_message(self, *_):
        pass
