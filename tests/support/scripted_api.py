"""A loopback Messages API with scripted replies. The real SDK talks to it, and it holds requests to the API's rules."""

import hashlib
import itertools
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0123456789"


def say(text):
    return {"type": "text", "text": text}


def think(text="Planning."):
    return {"type": "thinking", "thinking": text}


def use(tool, /, **arguments):
    return {"type": "tool_use", "name": tool, "input": arguments}


def run_code(code):
    return use("execute_blender_code", code=code)


@dataclass
class Refusal:
    status: int
    kind: str
    message: str = "No."
    headers: dict = field(default_factory=dict)


@dataclass
class Broken:
    """A reply whose last block is never finished. `how` is cut, end, max_tokens, overloaded or hang."""

    blocks: list
    how: str


class ScriptedApi(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies, self.requests, self.violations = [], [], []
        self.ids, self.closing = itertools.count(1), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def script(self, *replies):
        self.replies += replies

    def results(self, request=-1):
        """The tool results in a request's last message."""
        return [block for block in self.requests[request]["messages"][-1]["content"] if block["type"] == "tool_result"]

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


def _binding(request, count):
    bound = [request["model"], request.get("system"), request.get("tools"), request["messages"][:count]]
    return hashlib.sha256(json.dumps(bound, sort_keys=True).encode()).hexdigest()


_FIELDS = {
    "text": {"text", "citations"},
    "thinking": {"thinking", "signature"},
    "tool_use": {"id", "name", "input", "caller"},
    "tool_result": {"tool_use_id", "content", "is_error"},
    "server_tool_use": {"id", "name", "input", "caller"},
    "image": {"source"},
}


def violations(request):
    for tool in request.get("tools", []):
        if not re.fullmatch(r"[a-zA-Z0-9_-]{1,128}", tool["name"]):
            yield f"bad tool name {tool['name']}"
    messages, unanswered = request["messages"], []
    is_paused = messages and any(block["type"] == "server_tool_use" for block in messages[-1]["content"])
    if not messages or messages[0]["role"] != "user" or not (messages[-1]["role"] == "user" or is_paused):
        yield "the conversation must start and end with the user"
    for index, message in enumerate(messages):
        blocks = message["content"]
        if not blocks:
            yield f"message {index} is empty"
        if [block.get("tool_use_id") for block in blocks[: len(unanswered)]] != unanswered:
            yield f"message {index} does not begin with a result for each call"
        if any(block["type"] == "tool_result" for block in blocks[len(unanswered) :]):
            yield f"message {index} has a result with no call"
        unanswered = [block["id"] for block in blocks if block["type"] == "tool_use"]
        for block in blocks:
            if extra := set(block) - _FIELDS[block["type"]] - {"type", "cache_control"}:
                yield f"message {index} has unknown fields {extra}"
            if block["type"] == "text" and not block["text"].strip():
                yield f"message {index} has a blank text block"
            if block["type"] == "thinking" and block["signature"] != _binding(request, index):
                yield f"what precedes the thinking block in message {index} has changed"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_GET(self):
        self.close_connection = True
        models = [{"id": "claude-new", "lifecycle": "active"}, {"id": "claude-old", "lifecycle": "retired"}]
        body = json.dumps({"data": models, "has_more": False}).encode()
        self._start(200, {"content-type": "application/json", "content-length": len(body)})
        self.wfile.write(body)

    def do_POST(self):
        self.close_connection = True
        request, api = json.loads(self.rfile.read(int(self.headers["content-length"]))), self.server
        if self.headers["authorization"] != f"Bearer {KEY}":
            return self._refuse(Refusal(401, "authentication_error"))
        api.requests.append(request)
        if problems := list(violations(request)) or ([] if api.replies else ["the script has run out"]):
            api.violations += problems
            return self._refuse(Refusal(400, "invalid_request_error", "; ".join(problems)))
        reply = api.replies.pop(0)
        if isinstance(reply, Refusal):
            return self._refuse(reply)
        return self._stream(request, *((reply.blocks, reply.how) if isinstance(reply, Broken) else (reply, None)))

    def _refuse(self, refusal):
        body = json.dumps({"type": "error", "error": {"type": refusal.kind, "message": refusal.message}}).encode()
        self._start(refusal.status, {"content-type": "application/json", "content-length": len(body)} | refusal.headers)
        self.wfile.write(body)

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in (headers | {"connection": "close"}).items():
            self.send_header(name, value)
        self.end_headers()

    def _stream(self, request, blocks, fault):
        self._start(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        usage = {"input_tokens": 10, "cache_read_input_tokens": 90, "output_tokens": 0}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"], "content": []}
        self._event("message_start", message=message | {"usage": usage})
        for index, block in enumerate(blocks):
            self._block(request, index, block, whole=not (fault and block is blocks[-1]))
        if fault == "hang":
            self.server.closing.wait(60)
        if fault in ("cut", "hang"):
            return
        if fault == "overloaded":
            self._event("error", error={"type": "overloaded_error", "message": "Overloaded"})
        elif fault != "end":
            reason = fault or ("tool_use" if any(block["type"] == "tool_use" for block in blocks) else "end_turn")
            self._event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 5})
            self._event("message_stop")
        self.wfile.write(b"0\r\n\r\n")

    def _block(self, request, index, block, whole):
        if block["type"] in ("tool_use", "server_tool_use"):
            start, text = {"id": f"toolu_{next(self.server.ids)}", "input": {}}, json.dumps(block["input"])
            deltas = [{"type": "input_json_delta", "partial_json": text if whole else text[:-1]}]
        elif block["type"] == "thinking":
            start = {"thinking": "", "signature": ""}
            signature = {"type": "signature_delta", "signature": _binding(request, len(request["messages"]))}
            deltas = [{"type": "thinking_delta", "thinking": block["thinking"]}, signature]
        else:
            start = {"text": ""}
            deltas = [{"type": "text_delta", "text": piece} for piece in re.findall(r"(?s).{1,12}", block["text"])]
        self._event("content_block_start", index=index, content_block=block | start)
        for delta in deltas:
            self._event("content_block_delta", index=index, delta=delta)
        if whole:
            self._event("content_block_stop", index=index)

    def _event(self, name, **fields):
        data = f"event: {name}\ndata: {json.dumps({'type': name} | fields)}\n\n".encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
