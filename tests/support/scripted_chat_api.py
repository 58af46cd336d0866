"""A loopback server with OpenAI's chat API and scripted replies. The real SDK talks to it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.scripted_api import Refusal


class ScriptedChatApi(ThreadingHTTPServer):
    """A reply is a list of deltas, and then its finish reason."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.requests, self.keys, self.sees = [], [], set(), True
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


def calling(name, arguments):
    pieces = [{"name": name, "arguments": arguments[:5]}, {"arguments": arguments[5:]}]
    return [{"tool_calls": [{"index": 0, "function": piece}]} for piece in pieces]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self._send(200, "application/json", json.dumps({"object": "list", "data": [{"id": "qwen"}, {"id": "llava"}]}))

    def do_POST(self):
        api, body = self.server, self.rfile.read(int(self.headers["content-length"]))
        api.requests.append(json.loads(body))
        api.keys.add(self.headers["authorization"])
        blind = b"image_url" in body and not api.sees
        reply = Refusal(400, "invalid_request_error", "unknown variant `image_url`") if blind else api.replies.pop(0)
        if isinstance(reply, Refusal):
            error = {"error": {"type": reply.kind, "message": reply.message}}
            return self._send(reply.status, "application/json", json.dumps(error))
        *deltas, reason = reply
        chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
        chunks += [{"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}]
        chunks += [{"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 5}}]
        events = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks)
        return self._send(200, "text/event-stream", events + "data: [DONE]\n\n")

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("x-should-retry", "false")
        self.end_headers()
        self.wfile.write(text.encode())
