"""Replies that come without an error and still cannot be used."""

from langchain_core.messages import AIMessage

from blogagent.providers.failures import BLOCKED, CUT_OFF, DROPPED, Blocked, ModelFailure, UnusableReply

MALFORMED = "The model made a tool call that could not be read, so it was not run. Try again, or reword it."


def diagnose(reply: AIMessage, *, may_be_empty: bool = False) -> ModelFailure | None:
    metadata = reply.response_metadata
    ending = metadata.get("finish_reason") or metadata.get("stop_reason") or metadata.get("done_reason")
    reasons = {str(ending).lower(), metadata.get("normalized_finish_reason")}
    is_gemini = metadata.get("model_provider") == "google_genai"
    if "recitation" in reasons:
        return UnusableReply(
            "The model stopped because its reply was repeating published text. Ask for original wording."
        )
    if "language" in reasons:
        return UnusableReply("The model does not support the language of this request. Try another language.")
    if (
        reasons & {"refusal", "content_filter"}
        or (metadata.get("prompt_feedback") or {}).get("block_reason")
        or reply.additional_kwargs.get("refusal")
    ):
        return Blocked(BLOCKED)
    if reasons & {"length", "max_tokens", "model_context_window_exceeded"}:
        return UnusableReply(CUT_OFF)
    if reply.invalid_tool_calls or reasons & {"malformed_function_call", "unexpected_tool_call"}:
        return UnusableReply(MALFORMED, wait=0)
    if "error" in reasons:
        return UnusableReply("The model broke off with a reply that could not be read. Try again.", wait=0)
    # Only Gemini's endings are a closed list. Servers that imitate OpenAI have their own words for success.
    if is_gemini and ending and ending != "STOP":
        return UnusableReply(f"The model stopped early ({ending:.40}). Try again, or reword the request.")
    if not (may_be_empty or reply.tool_calls or reply.text.strip()):
        return UnusableReply("The model sent an empty reply. Try again, or reword the request.", wait=0)
    # Gemini and OpenAI's Responses API always name an ending. Their clients let a stream with none pass.
    if not ending and (is_gemini or str(metadata.get("id")).startswith("resp_")):
        return ModelFailure(DROPPED, wait=0.5)
    return None
