"""How Somali reads numbers and abbreviations aloud."""

# ruff: noqa: SIM905

import re
from dataclasses import dataclass
from typing import Literal, get_args

from languages.number_grammar import NumberGrammar

_UNITS = "eber kow laba saddex afar shan lix toddoba siddeed sagaal".split()
_TENS = "eber toban labaatan soddon afartan konton lixdan toddobaatan siddeetan sagaashan".split()
_SCALES = ((10**9, "bilyan"), (10**6, "milyan"), (1000, "kun"), (100, "boqol"))
_IRREGULAR_ORDINALS = {"kow": "koowaad", "afar": "afraad", "toban": "tobnaad", "kun": "kumaad"}
# The numerals below nine are feminine. Every other word that ends a number takes the masculine k.
_ARTICLE_CONSONANTS = {
    **dict.fromkeys(("kow", "laba", "saddex", "lix", "toddoba", "siddeed"), "d"),
    **dict.fromkeys(("afar", "shan"), "t"),
}
_DETERMINER = "[kdt](?:ii?|aas?|an?|u|ood(?:a|ii)|eed(?:a|ii))(?:ba|na)?"

Conjunctions = Literal["last", "all", "none"]


@dataclass(frozen=True)
class SomaliNumbers(NumberGrammar):
    """Speakers differ in the order of tens and units, and in which groups they join with "iyo"."""

    units_first_below: int = 100
    conjunctions: Conjunctions = "last"

    months = tuple(
        """
        janaayo febraayo maarso abriil maajo juun luulyo agoosto sebteembar oktoobar nofeembar diseembar
        """.split()
    )
    decimal_word = "dhibic"
    plus_word = "eber eber"
    percentage_template = "boqolkiiba {}"
    currencies = {
        **dict.fromkeys(("$", "usd"), "doolar"),
        **dict.fromkeys(("€", "eur"), "yuuro"),
        **dict.fromkeys(("£", "gbp"), "gini"),
        **dict.fromkeys(("fdj", "djf", "fd"), "faran"),
        **dict.fromkeys(("sh.so", "sos", "ksh"), "shilin"),
        "etb": "birr",
    }
    units = {
        **dict.fromkeys(("km2", "km²"), "kiiloomitir oo laba jibbaaran"),
        **dict.fromkeys(("m2", "m²"), "mitir oo laba jibbaaran"),
        **dict.fromkeys(("°c", "°"), "darajo"),
        "km": "kiiloomitir",
        "m": "mitir",
        "cm": "sentimitir",
        "mm": "milimitir",
        "kg": "kiiloogaraam",
        "mg": "miligaraam",
        "ml": "mililitir",
    }
    scales = {
        **dict.fromkeys(("milyan", "million", "mn"), "milyan"),
        **dict.fromkeys(("bilyan", "billion", "bn"), "bilyan"),
        **{word: word for word in ("kun", "malyan", "malyuun", "milyuun", "balaayiin", "tirilyan")},
    }
    day_periods = {"am": "subaxnimo", "a.m": "subaxnimo", "pm": "galabnimo", "p.m": "galabnimo"}
    abbreviations = {
        **dict.fromkeys(("iwm", "i.w.m"), "iyo wixii la mid ah"),
        **dict.fromkeys(("scw", "s.c.w", "csw", "c.s.w"), "sallallaahu calayhi wasallam"),
        **dict.fromkeys(("nnkh", "n.n.k.h"), "nabadgelyo iyo naxariis korkiisa ha ahaato"),
        **dict.fromkeys(("swt", "s.w.t"), "subxaanahu wa tacaalaa"),
        **dict.fromkeys(("c/laahi", "c/llaahi", "c/lahi", "c/llahi"), "cabdullaahi"),
        "c/lle": "cabdulle",
        "c/raxmaan": "cabdiraxmaan",
        "c/qaadir": "cabdiqaadir",
        "C/": "cabdi",
        "c.s": "calayhi salaam",
        "c.h": "ciise hortiis",
        "c.d": "ciise dabadiis",
        "dr": "doktoor",
        "prof": "borofisar",
        "eng.": "injineer",
        "gen.": "jeneraal",
        "md.": "mudane",
        "mud.": "mudane",
        "mr": "mudane",
        "mrs": "marwo",
        "Sh.": "sheekh",
        "sh/hoose": "shabeellaha hoose",
        "sh/dhexe": "shabeellaha dhexe",
        "j/hoose": "jubbada hoose",
        "j/dhexe": "jubbada dhexe",
        "g/sare": "gaashaanle sare",
        "g/dhexe": "gaashaanle dhexe",
        "s/guuto": "sarreeye guuto",
        "s/gaas": "sarreeye gaas",
        "r/wasaare": "ra'iisul wasaare",
        "r/wasaaraha": "ra'iisul wasaaraha",
        "w/q": "waxaa qoray",
        "qm": "qaramada midoobay",
        "kmg": "ku meel gaar",
        "tel.": "telefoon",
        "km": "kiiloomitir",
        "kg": "kiiloogaraam",
    }
    # "ka" and "ku" after a space are prepositions, so only unambiguous suffixes may be detached.
    suffix_pattern = (
        rf"[-‐‑–'’]?(?:(?:[nm]?aad|ad)(?:{_DETERMINER})?|(?:n?a?mee|naa)?y(?:ad|ih|ah)(?:ii|a)|{_DETERMINER})"
        r"| (?:-? ?[kdt]ii|aad(?! (?:u|iyo|ayuu|ayay|ayey|buu|bay|baa)\b))"
    )

    def spell_cardinal(self, number: int) -> str:
        groups = []
        for scale, word in _SCALES:
            count, number = divmod(number, scale)
            if count == 1:
                groups.append(word if scale <= 1000 else f"hal {word}")
            elif count:
                groups.append(f"{self.spell_cardinal(count)} {word}")
        if number or not groups:
            groups.append(self._spell_below_hundred(number))
        if self.conjunctions == "last" and len(groups) > 1:
            groups.insert(-1, "iyo")
        return (" iyo " if self.conjunctions == "all" else " ").join(groups)

    def spell_time(self, hour: int, minute: int) -> str:
        spoken_hour = self.spell_cardinal(hour)
        return (
            f"{spoken_hour} iyo {self.spell_quantity(self.spell_cardinal(minute), '', 'daqiiqo')}"
            if minute
            else spoken_hour
        )

    def spell_quantity(self, amount: str, scale: str, noun: str) -> str:
        amount = f"{'hal' if amount == 'kow' else amount} {scale}".strip()
        return (
            f"{amount} oo {noun}" if noun and amount.endswith(("kun", "yan", "yuun")) else f"{amount} {noun}"
        )

    def attach_suffix(self, spoken: str, suffix: str) -> str:
        head, _, word = spoken.rpartition(" ")
        suffix = re.sub("[^a-z]", "", suffix)
        if ordinal := re.fullmatch("[nm]?a?ad(.*)", suffix):
            word = _IRREGULAR_ORDINALS.get(word, word.removesuffix("a") + "aad") + ordinal[1]
        elif decade := re.search("y(?:ad|ih|ah).*", suffix):
            word = f"{word.removesuffix('n')}mee{decade[0]}"
        else:
            # The written consonant agrees with the writer's word order, which may not be this one.
            consonant = "d" if word.endswith("o") else _ARTICLE_CONSONANTS.get(word, "k")
            word = re.sub("o$", "a", word) + consonant + suffix[1:]
        return f"{head} {word}"

    def _spell_below_hundred(self, number: int) -> str:
        tens, units = divmod(number, 10)
        if not tens or not units:
            return _TENS[tens] if tens else _UNITS[units]
        words = (_UNITS[units], _TENS[tens])
        return " iyo ".join(words if number < self.units_first_below else reversed(words))


NUMBER_GRAMMARS = tuple(
    SomaliNumbers(units_first_below, conjunctions)
    for units_first_below in (100, 20, 0)
    for conjunctions in get_args(Conjunctions)
)
