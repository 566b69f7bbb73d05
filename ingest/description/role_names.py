"""The roles of the people in a recording, and the words that catalogs use for them."""

from ingest.description.folding import fold_label

ROLE_SYNONYMS = {
    "poet": "poets|poète|poètes|الشاعر|شاعر|gabayaa|abwaan",
    "performer": "performers|artist|interprète|interprètes|artiste|المؤدي|الفنان|fannaan",
    "singer": "singers|chanteur|chanteuse|المغني|المطرب",
    "composer": "composers|compositeur|الملحن",
    "presenter": "presenters|host|announcer|présentateur|présentatrice|animateur|animatrice|المقدم|المذيع",
    "speaker": "speakers|locuteur|locuteurs|intervenant|intervenants|orateur|المتحدث",
    "narrator": "narrators|storyteller|narrateur|conteur|conteuse|الراوي",
    "interviewer": "interviewers|enquêteur|enquêtrice|intervieweur|المحاور",
    "interviewee": "interviewees|informant|interviewé|personne interrogée|informateur|témoin",
    "guest": "guests|invité|invités|invitée|الضيف",
    "author": "authors|auteur|auteurs|المؤلف",
    "creator": "creators|créateur|المنشئ",
    "producer": "producers|producteur|productrice|المنتج",
    "translator": "translators|traducteur|traductrice|المترجم",
}
ROLES_BY_LABEL = {
    fold_label(label): role for role, labels in ROLE_SYNONYMS.items() for label in (role, *labels.split("|"))
}


def find_role(label: str) -> str | None:
    return ROLES_BY_LABEL.get(fold_label(label))


def normalize_role(label: str) -> str:
    """Return the key of a known role, so that it can be shown in any language. Keep any other role."""
    return find_role(label) or label
