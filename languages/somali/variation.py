"""The ways in which Somali spelling varies. Vowel length is contrastive, so no rule changes it."""

# ruff: noqa: SIM905

from languages.spelling import SpellingRules
from languages.substitutions import Substitutions

_CONSONANT = "[b-df-hj-np-tv-z']"
_BEFORE_TWO_SYLLABLES = f"(?=(?:{_CONSONANT}+[aeiou]+){{2}})"

# Words whose geminate tells them from another word, given in the comment.
_CONTRASTIVE_GEMINATES = (
    r"carrab",  # tongue; carab, Arab
    r"warra[nm]\b",  # report; waran, spear
    r"dabbaal",  # fool; dabaal, swimming
    r"berri\b",  # tomorrow; beri, a time
    r"waddo\b",  # road; wado, drive
    r"jirro\b",  # illness; jiro, exist
    r"carro\b",  # soil; caro, anger
    r"cunno\b",  # we eat; cuno, he eats
    r"ciidd",  # the sand; ciid, feast
    r"makka\b",  # Mecca; maka, a question particle and preposition
    r"illo\b",  # forget; ilo, sources
    r"[a-z]{1,2}[aeiou]ll[ae]y\b",  # dillay, we killed; dilay, he killed
    r"[a-z]*?(?:aa|ee|ii|oo|uu)(?:dd[ae]y|ddeen|nn[ae]y|nnaa|nno)\b",  # qaadday, she took; qaaday, he took
)

SPELLING_RULES = SpellingRules(
    key_substitutions=Substitutions(
        # A leading mark gives a word with a contrastive geminate another key than its plain counterpart.
        (rf"(?m)^(?=[a-z]*?([dklnrb])\1)(?={'|'.join(_CONTRASTIVE_GEMINATES)})", "+"),
        # Gemination, which occurs only between vowels: hadii, haddii; not fal, fall.
        (rf"(?<=[aeiouwy])(dh|{_CONSONANT})(?=\1[aeiou])", ""),
        # Short diphthongs: weyn, wayn; dhow, dhaw.
        ("e(?=y)(?<![aeiou]e)|o(?=w)(?<![aeiou]o)", "a"),
        # An omitted glottal stop, unless the result would be a long vowel: su'aal, suaal; not ba'an, baan.
        (r"'(?=[aeiou])(?<!a'(?=a))(?<!e'(?=e))(?<!i'(?=i))(?<!o'(?=o))(?<!u'(?=u))", ""),
    ),
    # Vowels of the last two syllables carry inflection, and never vary.
    loose_key_substitutions=Substitutions(
        # In the first syllable only a and e alternate (webiga, wabiga): other vowels tell roots apart
        # (murtida, wisdom; martida, guests).
        (rf"(?<={_CONSONANT})e{_BEFORE_TWO_SYLLABLES}", "a"),
        # Later, any short vowel may (gobolada, gobalada), except before a verb ending (baraya, bariya)
        # and in pronouns (aniguna, and I; annaguna, and we).
        (
            rf"(?<={_CONSONANT})(?<!^.)(?<!^[dsk]h)(?<!^an)(?<!^in)[aeiou](?!y|nay){_BEFORE_TWO_SYLLABLES}",
            "a",
        ),
    ),
    # Borrowed names have no settled short vowels: jibuuti, jabuuti.
    name_key_substitutions=Substitutions((rf"(?<={_CONSONANT})[aeiou]{_BEFORE_TWO_SYLLABLES}", "a")),
    distinct_words=frozenset(("ey", "aw", "ow", "kuwada", "malaha", "sigaar", "ugaar")),
    suffix_homographs=frozenset(
        """
        ka ku ki kii kan kaa kaas ga gu gii ha hu hii ta tu tii tan taa taas da du dii dan sha na ba ee u i
        a e o aa ah la in iyo ayaa ayay ayuu ahaa kuwa kiisa keeda kooda
        """.split()
    ),
)
