"""A stand-in for the Gemini API that refuses what Google's documentation says the real one refuses.

    with GeminiServer(call("count_users"), say("There are four.")) as gemini:
        provider = choose(gemini.settings())     # or pass gemini.environment() to a process
        ...
        gemini.requests[0].body["contents"]

Each request takes the next item of the script: a reply, a fault, or a function from the request's body to
one of those. `then=` answers once the script has run out. A request that breaks a rule gets a 400, and
fails the test when the block ends.
"""

import base64
import itertools
import re
from collections import deque
from dataclasses import dataclass

from blogagent.settings import Settings
from tests.support.loopback import Loopback, Response, events

KEY = "stand-in-key-0123456789"
MODELS = ("gemini-3.5-flash-lite", "gemini-3.8-flash", "gemini-4-hydrogen")
UNSIGNED = "skip_thought_signature_validator"  # Google's value for calls that another model made
SCHEMA_FIELDS = {
    *("type", "format", "title", "description", "nullable", "enum", "default", "example", "pattern"),
    *("items", "minItems", "maxItems", "minLength", "maxLength", "minimum", "maximum", "anyOf"),
    *("properties", "required", "minProperties", "maxProperties", "propertyOrdering"),
}


@dataclass
class Reply:
    parts: list
    finish: str | None = "STOP"
    delay: float = 0
    block: str | None = None
    drop: bool = False  # hang up just before the end


def say(text, **options):
    return Reply([{"text": text}], **options)


def call(name, /, **arguments):
    return calls((name, arguments))


def calls(*pairs, call_id=None):
    """One step of several `(name, arguments)` calls."""
    named = {"id": call_id} if call_id else {}
    return Reply([{"functionCall": {"name": name, "args": args, **named}} for name, args in pairs])


def ended(reason="STOP"):
    """No content, for a reason such as MALFORMED_FUNCTION_CALL, MAX_TOKENS, RECITATION or SAFETY."""
    return Reply([], finish=reason)


def blocked():
    return Reply([], block="PROHIBITED_CONTENT")


def error(code, message="An internal error has occurred.", status="INTERNAL", details=()):
    return Response({"error": {"code": code, "message": message, "status": status, "details": details}}, code)


def overloaded():
    return error(503, "The model is overloaded. Please try again later.", "UNAVAILABLE")


def quota(period="Minute", retry=7):
    """A 429 for the quota per "Minute" or per "Day". Both name a short delay, as Google's do."""
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [violation]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{retry}s"},
    ]
    message = "You exceeded your current quota, please check your plan and billing details."
    return error(429, message, "RESOURCE_EXHAUSTED", details)


def overflow():
    message = "The input token count (2000000) exceeds the maximum number of tokens allowed (1048576)."
    return error(400, message, "INVALID_ARGUMENT")


def html():
    return Response(b"<html><body>Sign in to this network</body></html>", content_type="text/html")


def hang(seconds=60):
    return say("Too late.", delay=seconds)


def hang_up():
    return Response(cut_at=0)


class GeminiServer(Loopback):
    def __init__(self, *script, then=None):
        super().__init__(self._answer)
        self.script = deque(script)
        self.then = then
        self.violations = []
        self._numbers = itertools.count(1)
        self._signatures = set()

    def settings(self, **overrides):
        values = {"model": f"gemini:{MODELS[0]}", "model_url": self.url, "google_api_key": KEY}
        return Settings(_env_file=None, search_by_meaning=False, **values | overrides)

    def environment(self):
        return {
            "BLOGAGENT_MODEL": f"gemini:{MODELS[0]}",
            "BLOGAGENT_MODEL_URL": self.url,
            "GOOGLE_API_KEY": KEY,
        }

    def __exit__(self, *details):
        super().__exit__(*details)
        assert not self.violations, f"Gemini would have refused: {self.violations}"

    def _answer(self, request):
        route = re.fullmatch(
            r"/v1beta/models/(.+):(generateContent|streamGenerateContent\?alt=sse)", request.path
        )
        if request.headers.get("x-goog-api-key") != KEY:
            details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}]
            return error(400, "API key not valid. Please pass a valid API key.", "INVALID_ARGUMENT", details)
        if not route or route[1] not in MODELS:
            return error(404, f"{request.path} is not found for API version v1beta.", "NOT_FOUND")
        problems = list(violations(request.body, self._signatures))
        if not self.script and self.then is None:
            problems.append("the script has no reply left")
        if problems:
            self.violations += problems
            return error(400, "; ".join(problems), "INVALID_ARGUMENT")
        reply = self.script.popleft() if self.script else self.then
        if callable(reply):
            reply = reply(request.body)
        if isinstance(reply, Response):
            return reply
        return self._send(reply, route[1], streaming=route[2] != "generateContent")

    def _send(self, reply, model, *, streaming):
        parts = []
        for part in reply.parts:
            if "functionCall" in part:
                number = next(self._numbers)
                part = {"functionCall": {"id": f"call-{number}", **part["functionCall"]}}
                if not any("functionCall" in earlier for earlier in parts):
                    part["thoughtSignature"] = base64.b64encode(b"signed-%08d" % number).decode()
                    self._signatures.add(part["thoughtSignature"])
                parts.append(part)
            else:
                parts += (
                    [{"text": t} for t in re.findall(r"\S+\s*|\s+", part["text"])] if streaming else [part]
                )

        def chunk(some, finish):
            candidate = {"content": {"role": "model", "parts": some}, "finishReason": finish}
            content = (
                {"promptFeedback": {"blockReason": reply.block}}
                if reply.block
                else {"candidates": [candidate]}
            )
            usage = {"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110}
            return {**content, "usageMetadata": usage, "modelVersion": model}

        options = {"delay": reply.delay, "cut_at": -20 if reply.drop else None}
        if streaming:
            return events(
                *(chunk([part], None) for part in parts[:-1]), chunk(parts[-1:], reply.finish), **options
            )
        return Response(chunk(parts, reply.finish), **options)


def violations(body, signatures=()):
    """Each rule of the API that a request's body breaks."""
    for option in ("candidateCount", "temperature"):
        if option in body.get("generationConfig", {}):
            yield f"{option} must be left unset"
    yield from _history_violations(body["contents"], signatures)
    declarations = [d for tool in body.get("tools", ()) for d in tool.get("functionDeclarations", ())]
    names = [declaration["name"] for declaration in declarations]
    for name, declaration in zip(names, declarations, strict=True):
        if not re.fullmatch(r"[A-Za-z_][\w.:-]{0,63}", name) or names.count(name) > 1:
            yield f"{name}: invalid or duplicate function name"
        if "parameters" in declaration:
            yield from _schema_violations(declaration["parameters"], name)


def _history_violations(contents, signatures):
    if not contents or contents[0]["role"] != "user" or contents[-1]["role"] != "user":
        yield "history must start and end with a user turn"

    def named(content, kind):
        return [(p[kind]["name"], p[kind].get("id")) for p in content.get("parts", ()) if kind in p]

    for before, after in itertools.pairwise([{}, *contents, {}]):
        asked, answered = named(before, "functionCall"), named(after, "functionResponse")
        if asked != answered:
            yield f"calls {asked} were answered by {answered}"
        if not all(call_id for _, call_id in asked):
            yield "a function call has no id"

    current = True
    for content in reversed(contents):
        parts = content.get("parts", ())
        if not any(value for part in parts for value in part.values()):
            yield "a turn has no content"
        if content["role"] == "user" and not named(content, "functionResponse"):
            current = False
        first = next((part for part in parts if "functionCall" in part), None)
        if current and first and first.get("thoughtSignature") not in {*signatures, UNSIGNED}:
            yield "the first call of a step lacks its thought signature"


def _schema_violations(schema, where):
    schema = {re.sub(r"_(\w)", lambda m: m[1].upper(), name): value for name, value in schema.items()}
    kind, properties = schema.get("type", "").upper(), schema.get("properties", {})
    if unknown := schema.keys() - SCHEMA_FIELDS:
        yield f"{where}: unknown schema fields {sorted(unknown)}"
    if kind in ("", "TYPE_UNSPECIFIED") and "anyOf" not in schema:
        yield f"{where}: no type"
    if kind == "ARRAY" and not schema.get("items"):
        yield f"{where}: an array needs items"
    if "enum" in schema and (kind != "STRING" or not all(v and isinstance(v, str) for v in schema["enum"])):
        yield f"{where}: an enum holds only strings that are not empty"
    if missing := set(schema.get("required", ())) - properties.keys():
        yield f"{where}: required but not defined: {sorted(missing)}"
    for name, inner in properties.items():
        yield from _schema_violations(inner, f"{where}.{name}")
    for inner in filter(None, [schema.get("items"), *schema.get("anyOf", ())]):
        yield from _schema_violations(inner, f"{where}[]")
