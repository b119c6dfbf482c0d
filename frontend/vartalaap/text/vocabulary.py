"""The symbols that Kokoro-82M reads, as its `tokenizer.json` numbers them."""

MAX_PHONEMES = 510

# A symbol's place is its id; `_` holds the place of the padding and of ids that are not in use.
_BY_ID = (
    '_;:,.!?__—…"()“” \u0303ʣʥʦʨᵝꭧAI_____O_Q_ST__W_Yᵊ'
    "abcdef_hijklmnopqrstuvwxyz"
    "ɑɐɒæ__βɔɕç_ɖðʤə_ɚɛɜ__ɟ_ɡ______ɥ_ɨɪʝ______ɯɰŋɳɲɴø_ɸθœ__ɹ_ɾɻ_ʁɽʂʃʈʧ_ʊʋ_ʌɣɤ_χʎ___ʒʔ_______ˈˌː___ʰ_ʲ____↓_→↗↘___ᵻ"
)
_IDS = {symbol: number for number, symbol in enumerate(_BY_ID) if symbol != "_"}

SYMBOLS = frozenset(_IDS)


def phoneme_ids(phonemes: str) -> list[int]:
    """The model's input for these phonemes, without the padding at each end."""
    try:
        return [_IDS[symbol] for symbol in phonemes]
    except KeyError as unknown:
        raise ValueError(f"{unknown} is not in the model's vocabulary") from None
