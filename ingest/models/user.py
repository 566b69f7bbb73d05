"""Staff accounts."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    """Each role may do everything that the following ones may."""

    ADMINISTRATOR = "administrator", _("Administrator")
    LIBRARIAN = "librarian", _("Librarian")
    TRANSCRIBER = "transcriber", _("Transcriber")


class User(AbstractUser):
    role = models.CharField(_("role"), max_length=20, choices=Role, default=Role.TRANSCRIBER)

    def has_role(self, role: Role) -> bool:
        return self.is_active and Role.values.index(self.role) <= Role.values.index(role)
