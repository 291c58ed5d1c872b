"""How providers word each kind of failure. The tests hold a sample from each provider."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


ECHO = re.compile(
    r"""(?:failed_generation|flagged_input|["'](?:input|content|arguments)\\?["']|input_value|\braw)\\?["']?\s*[:=]"""
    r"""\s*(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|.*)""",
    re.DOTALL,
)
"""Where an error quotes the request or the model. An ERP's text may well speak of credit."""

MALFORMED = _any_of(
    r"tool_use_failed|output_parse_failed|json_validate_failed|failed to call a function",
    r"tool call validation failed|(error parsing|failed to parse) (input|tool.call)",
    r"does not match the expected .{0,40}format|invalid sequence as part of ToolUse",
    r"malformed_(function_call|response|tool_use|model_output)|unexpected_tool_call",
    r"too_many_tool_calls|model (produced|generated) (an )?invalid (content|tool|function)",
    r"unexpected tokens remaining in message header|tool choice is none, but model called",
)

BLOCKED = _any_of(
    r"content[_ ]?(filter(?!_result)|policy|management policy|moderation)|ResponsibleAIPolicy",
    r"safety system|(was|been) flagged|requires moderation|violat\w+ .{0,30}usage (polic|guide)",
    r"invalid_prompt|prohibited_content|guardrail_intervened|blocked by .{0,20}(guardrail|safety)",
    r"data_?inspection_?failed|content exists risk|(inappropriate|sensitive) content",
    r"(?-i:\b(SAFETY|RECITATION|BLOCKLIST|SPII)\b)",
)

FULL_CONTEXT = _any_of(
    r"context[_ -]?(length|window|size|limit)|exceed_context|context.{0,20}overflow",
    r"(prompt|input|request|messages?|conversation) (is |was |are )?too (long|large)",
    r"request_too_large|maximum (prompt|input|model|sequence) length|max_(model|seq)_len",
    r"exceeds? the maximum (number of tokens|allowed (input )?length)|model token limit",
    r"(input|prompt) (token count|tokens|length).{0,60}(exceed|longer than|only supports)",
    r"exceeds max length|content\W+ string too long",
    r"reduce the length of the (messages|prompt|input)",
    r"too many (input |total text )?(tokens|bytes)",
    r"`?inputs`? (tokens \+|must have less than)|range of input length|too large for model",
    r"current length is \d+ while limit is|token limit exceeded|\bmodel_length\b",
    r"max_tokens must be at least 1, got -|tokens_limit_reached",
)

RATE_LIMIT = _any_of(
    r"rate[_ -]?limit|per[_ -]?(min|second)|\b[TR]PM\b|throttl|too many requests",
    r"please wait before trying|resource[_ ]exhausted|retryDelay|retry in \d",
)

NO_CREDIT = _any_of(
    r"insufficient[_ ](user_)?(balance|credits?|funds)|credit balance is too low|余额不足",
    r"(no|out of|more|all available) credits?\b|credits? (are|is) (depleted|exhausted)",
    r"spend(ing)?[_ ](limit|cap|alert)|specified (workspace )?API usage limits",
    r"billing_(error|hard_limit|not_active|disabled)|billing hard limit|payment[_ ]required",
    r"budget[_ ](has been )?exceeded|exceeded_current_quota|arrearage|credit_balance_exhausted",
    r"(monthly|weekly) (usage |included )?(limit|quota|credits)|\blimit: 0\b",
)

SPENT_QUOTA = _any_of(r"insufficient_quota|exceeded your current quota")
"""OpenAI means spent credit by this. Gemini says the same of a rate limit."""

DAILY_QUOTA = _any_of(r"per[_ -]?day|daily (quota|limit)")

ROLLING_QUOTA = _any_of(r"try again in ([0-4]m)?[\d.]+m?s")
"""A daily quota that has room again within five minutes."""

DELAY = re.compile(
    r"(?:retryDelay\W+|(?:retry|try again) (?:in|after) )"
    r"(?:(?P<minutes>\d+)m(?=\d))?(?P<number>\d+(?:\.\d+)?) ?(?P<unit>ms|s)",
    re.IGNORECASE,
)

STATUSES = {
    401: _any_of(r"invalid_api_key|authentication_error"),
    404: _any_of(r"model_not_found|not_found_error"),
    400: _any_of(r"invalid_request_error"),
}
"""The status that an error's code stands for, when it came inside a 200."""
