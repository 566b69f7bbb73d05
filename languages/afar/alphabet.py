"""The Afar alphabet and its phones."""

from languages.roots import RootRule

CONSONANTS = tuple("b t s c k x d q r f g l m n w h y".split())
LOAN_CONSONANTS = ("sh", "kh", "ch", "j", "p", "v", "z")
VOWELS = tuple("a e i o u aa ee ii oo uu".split())
ROOT_RULE = RootRule(CONSONANTS + LOAN_CONSONANTS, VOWELS)
