"""Ask a language model to pick one of some choices."""

from collections.abc import Sequence

from lexsmith.core.language_model import Answer, LanguageModel
from lexsmith.language_models.parsing import parse_answer

REPLY_TOKENS = 16
"""Room for a choice and a few words around it."""


def choose(
    model: LanguageModel, prompts: Sequence[str], choices: Sequence[str], repeat: int = 0
) -> list[Answer]:
    """An answer per prompt: scored where the model can score, or else read from its reply."""
    scored = model.score(prompts, choices, repeat=repeat)
    if scored is not None:
        return scored
    replies = model.generate(prompts, max_tokens=REPLY_TOKENS, repeat=repeat)
    return [Answer(parse_answer(reply, choices), reply=reply) for reply in replies]
