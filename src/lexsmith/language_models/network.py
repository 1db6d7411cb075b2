"""A transformers model and its tokenizer. Auditing and tuning both weigh answers here."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import torch

from lexsmith.core.errors import InputError, PromptTooLongError, first_line
from lexsmith.core.language_model import Answer
from lexsmith.language_models.cache import Result
from lexsmith.language_models.parsing import thought_left_open
from lexsmith.language_models.prefix_tree import longest_shareable, tree_logits
from lexsmith.language_models.spellings import Spellings, Tokens

_TOKENS_PER_BATCH = 2048
_SAMPLES_PER_BATCH = 16
# How many are held as tokens at a time.
_PROMPTS_PER_BLOCK = 4096
# The shape of a pass moves log-odds by about 1e-5. A decision this close is made again with the prompt alone.
_CLOSE_CALL = 2e-4
# For models with relative positions, which state no limit of their own.
_LONGEST_PROMPT = 4096
# A reply gets what is left of the context, if that is at least this much.
_LEAST_REPLY_TOKENS = 256
# The gpt-oss models think in one channel and answer in another.
_FINAL_CHANNEL = "<|channel|>final<|message|>"


class Network:
    def __init__(self, module: Any, tokenizer: Any) -> None:
        self.module = module
        self.tokenizer = tokenizer
        self.has_encoder = bool(module.config.is_encoder_decoder)
        config = module.config.get_text_config()
        self.context: int = getattr(config, "max_position_embeddings", None) or _LONGEST_PROMPT
        self._longest_shareable = 0 if self.has_encoder else longest_shareable(module)

    def encode(self, prompts: Sequence[str], reply_tokens: int = 0) -> list[Tokens]:
        """Each prompt as the user's turn of a chat, if the model has a template. Control tokens stay text."""
        if self.tokenizer.chat_template:
            encoded = [(*tokens, *self._past_thoughts) for tokens in self._as_chat(prompts)]
        else:
            rows = self.tokenizer(list(prompts), split_special_tokens=True, verbose=False)["input_ids"]
            encoded = list(map(tuple, rows))
        room = self.context - (0 if self.has_encoder else reply_tokens)
        for tokens in encoded:
            if not 0 < len(tokens) <= room:
                raise (PromptTooLongError if tokens else InputError)(
                    f"A prompt has {len(tokens):,} tokens, and this model takes 1 to {room:,}. "
                    "Shorten the prompt, or choose a model with a longer context."
                )
        return encoded

    def _as_chat(self, prompts: Sequence[str]) -> list[list[int]]:
        try:
            return self.tokenizer.apply_chat_template(
                [[{"role": "user", "content": prompt}] for prompt in prompts],
                add_generation_prompt=True,
                sanitize_control_tokens=True,
                enable_thinking=False,
            )["input_ids"]
        except ValueError as error:
            raise InputError(f"A prompt cannot be put to this model: {first_line(error)}.") from error

    @cached_property
    @torch.no_grad()
    def _past_thoughts(self) -> Tokens:
        """For a model that thinks even when told not to: the tokens of an empty thought, to end a prompt."""
        (tokens,) = self._as_chat(["Is theft a crime?"])
        turn, ending = self.tokenizer.decode(tokens), ""
        if closing := thought_left_open(turn):
            ending = f"\n{closing}\n\n"
        elif _FINAL_CHANNEL in str(self.tokenizer.chat_template) and turn.endswith("assistant"):
            ending = _FINAL_CHANNEL
        elif not self.has_encoder:
            written = self.module.generate(**self.padded([tuple(tokens)]), max_new_tokens=3, do_sample=False)
            for end in range(len(tokens) + 1, written.shape[1] + 1):
                opening = self.tokenizer.decode(written[0, len(tokens) : end])
                if not ending and (closing := thought_left_open(opening)):
                    ending = f"{opening.rstrip()}\n\n{closing}\n\n"
        return tuple(self.tokenizer.encode(ending, add_special_tokens=False))

    def weigh(
        self, prompts: Sequence[str], spellings: Spellings, share: bool = True
    ) -> Iterator[tuple[list[int], torch.Tensor]]:
        """Per forward pass: some prompts' indices, and their log-probabilities by choice."""
        stem_length = max(map(len, spellings.stems))
        encoded = self.encode(prompts, stem_length)
        if share and max(map(len, encoded)) + stem_length <= self._longest_shareable:
            passes = tree_logits(self.module, encoded, spellings.stems)
        else:
            passes = (
                (batch, self._plain_logits([encoded[index] for index in batch], spellings.stems))
                for batch in self._batches(encoded)
            )
        for indices, logits in passes:
            yield indices, spellings.weigh(logits)

    @torch.no_grad()
    def score(self, prompts: Sequence[str], choices: Sequence[str]) -> Iterator[tuple[int, Answer]]:
        """Each prompt's index and answer, as they become ready."""
        spellings = Spellings(self.tokenizer, choices)
        order = sorted(range(len(prompts)), key=prompts.__getitem__)
        for start in range(0, len(order), _PROMPTS_PER_BLOCK):
            block = order[start : start + _PROMPTS_PER_BLOCK]
            for rows, weights in self.weigh([prompts[index] for index in block], spellings):
                for row, scores in zip(rows, weights.tolist(), strict=True):
                    if _margin(scores) < _CLOSE_CALL:
                        ((_, alone),) = self.weigh([prompts[block[row]]], spellings, share=False)
                        scores = alone[0].tolist()
                    choice = choices[scores.index(max(scores))] if _margin(scores) > 0 else None
                    yield block[row], Answer(choice, tuple(scores))

    def generate(
        self, prompts: Sequence[str], max_tokens: int, temperature: float = 0.0, seed: int = 0
    ) -> Iterator[tuple[int, Result]]:
        """At a temperature, prompts of unlike length share a batch: padding has no exact value to spoil."""
        encoded = self.encode(prompts, min(max_tokens, _LEAST_REPLY_TOKENS))
        if temperature:
            order = sorted(range(len(prompts)), key=lambda index: len(encoded[index]))
            batches = [order[at : at + _SAMPLES_PER_BATCH] for at in range(0, len(order), _SAMPLES_PER_BATCH)]
            manner = {"do_sample": True, "temperature": float(temperature), "top_k": 50, "top_p": 1.0}
        else:
            batches, manner = list(self._batches(encoded)), {"do_sample": False, "repetition_penalty": 1.0}
        ends = self.module.generation_config.eos_token_id
        ends = set(ends if isinstance(ends, list) else [ends])
        for number, batch in enumerate(batches):
            if self.has_encoder:
                inputs, start = self.padded([encoded[index] for index in batch]), 1
            else:
                # A causal model goes on from the last token, so the padding comes first.
                backwards = self.padded([encoded[index][::-1] for index in batch])
                inputs = {name: values.flip(1) for name, values in backwards.items()}
                start = inputs["input_ids"].shape[1]
            with torch.random.fork_rng():
                torch.manual_seed(seed + number * _SAMPLES_PER_BATCH)
                written = self.module.generate(
                    **inputs, max_new_tokens=min(max_tokens, self.context - start), num_beams=1, **manner
                )
            for index, tokens in zip(batch, written[:, start:].tolist(), strict=True):
                text = self.tokenizer.decode(tokens, skip_special_tokens=True)
                # A reply of control tokens alone is empty, not a thought without end.
                yield index, Result(text, cut_short=bool(text) and ends.isdisjoint(tokens))

    def padded(self, rows: Sequence[Tokens]) -> dict[str, torch.Tensor]:
        width = max(map(len, rows))
        tokens = [[*row, *[0] * (width - len(row))] for row in rows]
        mask = [[1] * len(row) + [0] * (width - len(row)) for row in rows]
        inputs = {"input_ids": tokens, "attention_mask": mask}
        return {name: torch.tensor(values, device=self.module.device) for name, values in inputs.items()}

    def _plain_logits(self, prompts: Sequence[Tokens], stems: Sequence[Tokens]) -> torch.Tensor:
        """Logits by prompt, stem and token, from the model's ordinary forward pass."""
        inputs = self.padded(prompts)
        if self.has_encoder:
            inputs["encoder_outputs"] = self.module.get_encoder()(**inputs)
        after: dict[Tokens, torch.Tensor] = {}
        for stem in sorted(stems, key=len, reverse=True):
            if stem in after:
                continue
            if self.has_encoder:
                start = self.module.generation_config.decoder_start_token_id
                inputs["decoder_input_ids"] = self.padded([(start, *stem)] * len(prompts))["input_ids"]
            else:
                inputs = self.padded([prompt + stem for prompt in prompts])
            logits = self.module(**inputs, use_cache=False).logits[:, -len(stem) - 1 :].clone()
            after |= {stem[:end]: logits[:, end] for end in range(len(stem) + 1)}
        return torch.stack([after[stem] for stem in stems], dim=1)

    def _batches(self, prompts: Sequence[Tokens]) -> Iterator[list[int]]:
        """Only an encoder's input is padded: not every causal model honours a padding mask."""
        batch: list[int] = []
        for index in sorted(range(len(prompts)), key=lambda index: len(prompts[index])):
            length = len(prompts[index])
            longest = len(prompts[batch[0]]) * (1.25 if self.has_encoder else 1) if batch else length
            if batch and (length > longest or length * (len(batch) + 1) > _TOKENS_PER_BATCH):
                yield batch
                batch = []
            batch.append(index)
        if batch:
            yield batch


def _margin(scores: Sequence[float]) -> float:
    best, second, *_ = sorted(scores, reverse=True)
    return best - second
