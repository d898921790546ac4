"""Stand-ins for Anthropic's and OpenAI's APIs, which refuse what the real ones are reported to refuse.

Each takes a script of replies: text, or a dict that holds the arguments of a call to `count_users`.
"""

import json
from collections import deque
from hashlib import sha256

from tests.support.loopback import Loopback, Response, events


def refusal(status, message, **headers):
    return Response({"error": {"type": "error", "message": message}}, status, headers=headers)


class Claude(Loopback):
    """Thinks before each reply, and signs its thinking for the prompt, tools and messages before it."""

    def __init__(self, *script):
        super().__init__(self._answer)
        self.script = deque(script)

    def _answer(self, request):
        body, messages = request.body, request.body["messages"]

        def signature(upto):
            return sha256(json.dumps([body["system"], body["tools"], messages[:upto]]).encode()).hexdigest()

        for at, message in enumerate(messages):
            for block in message["content"] if isinstance(message["content"], list) else ():
                if block["type"] not in ("thinking", "text", "tool_use", "tool_result"):
                    return refusal(400, f"Input tag {block['type']!r} does not match any expected tag.")
                if block["type"] == "thinking" and block["signature"] != signature(at):
                    return refusal(400, "Invalid `signature` in `thinking` block.")
        reply = self.script.popleft()
        if isinstance(reply, str):
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply}
        else:
            block = {"type": "tool_use", "id": f"toolu_{len(self.requests)}", "name": "count_users"}
            block, delta = (
                block | {"input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(reply)},
            )
        thinking = {"type": "thinking", "thinking": "", "signature": ""}
        signed = {"type": "signature_delta", "signature": signature(len(messages))}
        usage = {"input_tokens": 5, "output_tokens": 1}
        ending = "end_turn" if isinstance(reply, str) else "tool_use"
        return events(
            {"type": "message_start", "message": {"id": "1", "model": "m", "content": [], "usage": usage}},
            *(
                event
                for index, (start, more) in enumerate([(thinking, signed), (block, delta)])
                for event in (
                    {"type": "content_block_start", "index": index, "content_block": start},
                    {"type": "content_block_delta", "index": index, "delta": more},
                    {"type": "content_block_stop", "index": index},
                )
            ),
            {"type": "message_delta", "delta": {"stop_reason": ending}, "usage": usage},
            {"type": "message_stop"},
        )


class OpenAI(Loopback):
    """A reasoning model, which takes tools only through the Responses API."""

    def __init__(self, *script):
        super().__init__(self._answer)
        self.script = deque(script)
        self.ending = {"status": "completed"}  # None ends the stream without one

    def _answer(self, request):
        if request.path != "/v1/responses":
            return refusal(400, "Function tools are not supported in /v1/chat/completions.")
        sent, number = request.body["input"], len(self.requests)
        for before, item in zip([{}, *sent], sent, strict=False):
            if item["type"] == "reasoning" and not item.get("encrypted_content"):
                return refusal(404, "Items are not persisted when `store` is set to false.")
            if item["type"] == "function_call" and item.get("id") and before.get("type") != "reasoning":
                return refusal(400, "A function_call was provided without its required reasoning item.")
        reply = self.script.popleft()
        thought = {"type": "reasoning", "id": f"rs_{number}", "summary": [], "encrypted_content": "sealed"}
        if isinstance(reply, str):
            item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "status": "completed"}
            start = item | {"content": []}
            item |= {"content": [{"type": "output_text", "text": reply, "annotations": []}]}
            delta = {"type": "response.output_text.delta", "content_index": 0, "delta": reply}
        else:
            item = {
                "type": "function_call",
                "id": f"fc_{number}",
                "call_id": f"c{number}",
                "name": "count_users",
            }
            start = item | {"arguments": ""}
            item |= {"arguments": json.dumps(reply)}
            delta = {"type": "response.function_call_arguments.delta", "delta": item["arguments"]}
        usage = {"input_tokens": 5, "output_tokens": 1, "total_tokens": 6}
        whole = {"id": f"resp_{number}", "object": "response", "model": "m", "created_at": 0, "output": []}
        ended = whole | {"output": [thought, item], "usage": usage} | (self.ending or {})
        if not request.body.get("stream"):
            return Response(ended)
        return events(
            {"type": "response.created", "response": whole},
            {"type": "response.output_item.added", "output_index": 0, "item": thought},
            {"type": "response.output_item.done", "output_index": 0, "item": thought},
            {"type": "response.output_item.added", "output_index": 1, "item": start},
            delta | {"output_index": 1, "item_id": item["id"]},
            {"type": "response.output_item.done", "output_index": 1, "item": item},
            *([{"type": f"response.{ended['status']}", "response": ended}] if self.ending else []),
        )
