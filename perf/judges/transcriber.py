"""Whisper-small: what a clip can be heard to say."""

import re
from collections.abc import Sequence
from functools import partial

import torch
from transformers import WhisperForConditionalGeneration, WhisperProcessor
from transformers.modeling_outputs import BaseModelOutput
from transformers.utils import logging

from perf.judges.clip import NETWORK_RATE, RATE, Clip, for_network

MODEL = "openai/whisper-small"
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()
LONGEST_S = 30
# The decoder reads all its weights for each token, so clips share that cost.
BATCH = 12
# Fast Hindi needs about 20. The cap ends the loops that Whisper sometimes falls into.
TOKENS_PER_SECOND = 30
# As in Whisper's own decoder, a clip that loops is decoded again with more randomness.
FALLBACK_TEMPERATURES = (0.2, 0.4, 0.6, 0.8, 1.0)


class Transcriber:
    def __init__(self) -> None:
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self._processor = WhisperProcessor.from_pretrained(MODEL)
        # In bfloat16, torch's fused attention takes twice as long as plain matrix products.
        options = {"dtype": torch.bfloat16, "attn_implementation": "eager"} if HAS_BFLOAT16 else {}
        self._model = WhisperForConditionalGeneration.from_pretrained(MODEL, **options)

    def __call__(self, clips: Sequence[Clip], language: str, in_words: bool = False) -> list[str]:
        """`language` is `hi` or `en`. `in_words` makes Whisper spell numbers and currencies out."""
        if any(len(clip) > LONGEST_S * RATE for clip in clips):
            raise ValueError(f"Whisper hears at most {LONGEST_S} s at a time: cut the clip")
        by_length = sorted(range(len(clips)), key=lambda index: len(clips[index]))
        banned = self._banned_tokens(language, in_words)
        heard: dict[int, str] = {}
        for start in range(0, len(clips), BATCH):
            batch = by_length[start : start + BATCH]
            texts = self._hear([clips[index] for index in batch], language, banned)
            heard.update(zip(batch, texts, strict=True))
        return [heard[index] for index in range(len(clips))]

    def _banned_tokens(self, language: str, in_words: bool) -> list[int]:
        banned = list(self._model.generation_config.suppress_tokens)
        if in_words:
            tokenizer = self._processor.tokenizer
            # After "Rs." Whisper will write digits or nothing.
            unwanted = re.compile(r"[\da-zA-Z]" if language == "hi" else r"[^a-zA-Z .,'?-]|\bRs\b")
            # Text tokens come before the end-of-text token.
            texts = tokenizer.batch_decode([[token] for token in range(tokenizer.eos_token_id)])
            banned += [token for token, text in enumerate(texts) if unwanted.search(text)]
        return banned

    @torch.inference_mode()
    def _hear(self, clips: list[Clip], language: str, banned: list[int]) -> list[str]:
        audio = [for_network(clip) for clip in clips]
        features = self._processor(audio, sampling_rate=NETWORK_RATE, return_tensors="pt").input_features
        budget = min(440, 20 + TOKENS_PER_SECOND * max(map(len, clips)) // RATE)
        # The encoder is quickest on one clip at a time, which stays in the CPU's cache.
        encoded = [self._model.get_encoder()(one)[0] for one in features.to(self._model.dtype).split(1)]
        decode = partial(
            self._model.generate,
            language=language,
            task="transcribe",
            max_new_tokens=budget,
            suppress_tokens=banned,
        )
        texts = []
        for one, tokens in zip(
            encoded, decode(encoder_outputs=BaseModelOutput(torch.cat(encoded))), strict=True
        ):
            torch.manual_seed(0)
            for temperature in FALLBACK_TEMPERATURES:
                if (tokens < self._processor.tokenizer.eos_token_id).sum() < budget:
                    break
                (tokens,) = decode(encoder_outputs=BaseModelOutput(one), temperature=temperature)
            texts.append(self._processor.decode(tokens, skip_special_tokens=True).strip())
        return texts
