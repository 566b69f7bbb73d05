"""The Somali alphabet and its phones."""

from languages.roots import RootRule

CONSONANTS = tuple("' b t j x kh d r s sh dh c g f q k l m n w h y".split())
LOAN_CONSONANTS = ("p", "v", "z")
VOWELS = tuple("a e i o u aa ee ii oo uu".split())
ROOT_RULE = RootRule(CONSONANTS + LOAN_CONSONANTS, VOWELS)
