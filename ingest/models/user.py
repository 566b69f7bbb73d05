"""Staff accounts."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _

from ingest.models.recording import Recording


class Role(models.TextChoices):
    """Each role may do everything that the following ones may."""

    ADMINISTRATOR = "administrator", _("Administrator")
    LIBRARIAN = "librarian", _("Librarian")
    TRANSCRIBER = "transcriber", _("Transcriber")


class User(AbstractUser):
    role = models.CharField(_("role"), max_length=20, choices=Role, default=Role.TRANSCRIBER)
    assigned_recordings = models.ManyToManyField(Recording, blank=True, related_name="assignees")

    def __str__(self) -> str:
        return self.get_full_name() or self.username

    def has_role(self, role: Role) -> bool:
        return self.is_active and Role.values.index(self.role) <= Role.values.index(role)

    @property
    def is_librarian(self) -> bool:
        return self.has_role(Role.LIBRARIAN)
