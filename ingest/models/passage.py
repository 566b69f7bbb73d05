"""Passages: one row per transcript segment, with its hypotheses packed into binary columns."""

from django.db import models

from asr.alphabet import Alphabet
from ingest.models.recording import Recording
from ingest.models.revision import Revision


class StoredAlphabet(models.Model):
    """The labels that the posteriors of many passages refer to. A row never changes."""

    checksum = models.CharField(max_length=64, unique=True)
    letters = models.JSONField()
    aliases = models.JSONField()

    def __str__(self) -> str:
        return " ".join(self.letters)

    def to_alphabet(self) -> Alphabet:
        return Alphabet(tuple(self.letters), tuple((spelling, letter) for spelling, letter in self.aliases))


class Tier(models.TextChoices):
    SPEECH = "speech"
    TRANSLATION = "translation"
    CHAPTER = "chapter"


class PassageState(models.TextChoices):
    OUTPUT = "output"  # Decoded or supplied. New output replaces only these.
    CORRECTED = "corrected"  # A person changed it.
    REVIEWED = "reviewed"  # A person confirmed all of it.


class Passage(models.Model):
    """Written and read through ingest.transcripts.passages, which also writes the outbox entry.

    An edit replaces the row, so its id is its version. Every column but `complete_segment` may be public.
    """

    # Meta.indexes already covers this column.
    recording = models.ForeignKey(
        Recording, on_delete=models.CASCADE, related_name="passages", db_index=False
    )
    tier = models.CharField(max_length=12, choices=Tier, default=Tier.SPEECH)
    start = models.FloatField()
    end = models.FloatField()
    state = models.CharField(max_length=10, choices=PassageState, default=PassageState.OUTPUT)
    # The revision that wrote the row. Revisions are deleted only with their recording.
    revision = models.ForeignKey(
        Revision,
        on_delete=models.DO_NOTHING,
        null=True,
        db_index=False,
        db_constraint=False,
        related_name="+",
    )
    error_count = models.FloatField(default=0.0)  # The expected number of wrong words.
    text = models.TextField()
    language = models.CharField(max_length=35)
    is_language_uncertain = models.BooleanField(default=False, db_default=False)
    speaker = models.CharField(max_length=255, blank=True)
    words = models.BinaryField()  # See ingest.transcripts.packing.
    letters = models.TextField(blank=True)
    roots = models.BinaryField(default=b"")
    alphabet = models.ForeignKey(StoredAlphabet, on_delete=models.PROTECT, null=True, db_index=False)
    frame_duration = models.FloatField(default=0.0)
    posteriors = models.BinaryField(default=b"")  # An array of asr.posteriors.FRAME_DTYPE.
    # Null unless the columns above omit part of the segment; see ingest.transcripts.passage_rows.
    complete_segment = models.JSONField(null=True)

    class Meta:
        indexes = [models.Index(fields=["recording", "tier", "start"], name="passage_order")]

    def __str__(self) -> str:
        return self.text
