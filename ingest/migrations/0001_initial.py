import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import ingest.models.grant
import ingest.models.recording


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Collection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slug",
                    models.SlugField(
                        default=ingest.models.recording.generate_public_id, editable=False, unique=True
                    ),
                ),
                ("name", models.CharField(max_length=255, unique=True, verbose_name="name")),
                ("description", models.TextField(blank=True, verbose_name="description")),
                (
                    "language",
                    models.CharField(blank=True, db_default="", max_length=35, verbose_name="language"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Recording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "public_id",
                    models.CharField(
                        default=ingest.models.recording.generate_public_id,
                        editable=False,
                        max_length=16,
                        unique=True,
                    ),
                ),
                (
                    "identifier",
                    models.CharField(blank=True, db_index=True, max_length=255, verbose_name="identifier"),
                ),
                ("title", models.CharField(max_length=500, verbose_name="title")),
                (
                    "other_titles",
                    models.JSONField(blank=True, default=dict, verbose_name="titles in other languages"),
                ),
                ("description", models.TextField(blank=True, verbose_name="description")),
                ("language", models.CharField(max_length=35, verbose_name="language")),
                ("detects_language", models.BooleanField(db_default=False, default=False, editable=False)),
                (
                    "other_languages",
                    models.JSONField(blank=True, default=list, verbose_name="other languages"),
                ),
                ("date", models.CharField(blank=True, max_length=64, verbose_name="date")),
                ("earliest_date", models.DateField(db_index=True, editable=False, null=True)),
                ("latest_date", models.DateField(editable=False, null=True)),
                ("rights", models.TextField(blank=True, verbose_name="rights")),
                (
                    "allows_download",
                    models.BooleanField(default=False, verbose_name="visitors may download clips"),
                ),
                (
                    "source_carrier",
                    models.CharField(blank=True, max_length=255, verbose_name="source carrier"),
                ),
                ("extra_fields", models.JSONField(blank=True, default=dict, verbose_name="other fields")),
                ("expected_file_names", models.JSONField(blank=True, default=list, editable=False)),
                ("duration", models.FloatField(default=0.0, verbose_name="duration")),
                (
                    "access",
                    models.CharField(
                        choices=[
                            ("private", "Private"),
                            ("public", "Public"),
                            ("catalog_only", "Catalog only"),
                            ("embargoed", "Embargoed"),
                        ],
                        default="private",
                        max_length=20,
                        verbose_name="access",
                    ),
                ),
                ("embargo_until", models.DateField(blank=True, null=True, verbose_name="embargo ends on")),
                (
                    "transcript_status",
                    models.CharField(
                        choices=[
                            ("pending", "Transcription in progress"),
                            ("machine", "Machine transcript"),
                            ("imported", "Supplied transcript"),
                            ("reviewed", "Reviewed transcript"),
                            ("no_speech", "No speech detected"),
                            ("no_model", "Not transcribed"),
                            ("failed", "Transcription failed"),
                            ("not_digitized", "Not digitized"),
                        ],
                        default="pending",
                        max_length=20,
                        verbose_name="transcript",
                    ),
                ),
                ("model_name", models.CharField(blank=True, max_length=255)),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="added on")),
                ("deleted_at", models.DateTimeField(blank=True, null=True)),
                (
                    "collection",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="recordings",
                        to="ingest.collection",
                        verbose_name="collection",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OutboxEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("recording_id", models.BigIntegerField()),
                ("keeps_text", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="QueryStatistic",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=200, unique=True)),
                ("search_count", models.PositiveIntegerField(default=0)),
                ("result_count", models.PositiveIntegerField(default=0)),
                ("last_search_date", models.DateField()),
            ],
        ),
        migrations.CreateModel(
            name="SiteSettings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "institution_name",
                    models.CharField(blank=True, max_length=200, verbose_name="institution name"),
                ),
                ("about_text", models.TextField(blank=True, max_length=20000, verbose_name="about text")),
                ("translations", models.JSONField(blank=True, default=dict)),
                (
                    "example_queries",
                    models.TextField(
                        blank=True,
                        help_text="One per line. Leave empty to choose words from recent recordings.",
                        max_length=1000,
                        verbose_name="example searches",
                    ),
                ),
                ("logo", models.BinaryField(default=b"")),
                ("logo_checksum", models.CharField(blank=True, editable=False, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="StoredAlphabet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.CharField(max_length=64, unique=True)),
                ("letters", models.JSONField()),
                ("aliases", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="WatchedItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64, unique=True)),
                ("signature", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined"),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("administrator", "Administrator"),
                            ("librarian", "Librarian"),
                            ("transcriber", "Transcriber"),
                        ],
                        default="transcriber",
                        max_length=20,
                        verbose_name="role",
                    ),
                ),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
                (
                    "assigned_recordings",
                    models.ManyToManyField(blank=True, related_name="assignees", to="ingest.recording"),
                ),
            ],
            options={
                "verbose_name": "user",
                "verbose_name_plural": "users",
                "abstract": False,
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("checksum", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlayStatistic",
            fields=[
                (
                    "recording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="play_statistic",
                        serialize=False,
                        to="ingest.recording",
                    ),
                ),
                ("play_count", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="ReviewProgress",
            fields=[
                (
                    "recording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="review_progress",
                        serialize=False,
                        to="ingest.recording",
                    ),
                ),
                ("reviewed_duration", models.FloatField(default=0.0)),
                ("error_density", models.FloatField(db_index=True, default=0.0)),
            ],
        ),
        migrations.CreateModel(
            name="Master",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("checksum", models.CharField(max_length=64, unique=True)),
                ("original_name", models.CharField(max_length=1024)),
                ("side_number", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("quoted_source_path", models.TextField(blank=True)),
                ("sibling_key", models.CharField(blank=True, db_index=True, max_length=64)),
                ("is_referenced", models.BooleanField(default=False)),
                ("byte_count", models.BigIntegerField()),
                ("sample_rate", models.PositiveIntegerField()),
                ("channel_count", models.PositiveSmallIntegerField()),
                ("duration", models.FloatField(default=0.0)),
                ("first_frame", models.PositiveIntegerField(default=0)),
                ("frame_count", models.PositiveIntegerField(default=0)),
                ("loudness", models.FloatField(blank=True, null=True)),
                ("findings", models.JSONField(blank=True, default=list)),
                ("transcript_status", models.CharField(default="pending", max_length=20)),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="masters",
                        to="ingest.recording",
                    ),
                ),
            ],
            options={
                "ordering": ["first_frame"],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(default="transcribe", max_length=20)),
                ("parameters", models.JSONField(default=dict)),
                ("state", models.JSONField(default=dict)),
                (
                    "priority",
                    models.SmallIntegerField(choices=[(-1, "Low"), (0, "Normal"), (1, "High")], default=0),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("succeeded", "Finished"),
                            ("failed", "Failed"),
                            ("canceled", "Canceled"),
                        ],
                        default="queued",
                        max_length=20,
                    ),
                ),
                ("attempt_count", models.PositiveSmallIntegerField(default=0)),
                ("available_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("worker_id", models.CharField(blank=True, max_length=64)),
                ("lease_expires_at", models.DateTimeField(blank=True, null=True)),
                ("progress", models.FloatField(default=0.0)),
                ("total", models.FloatField(default=0.0)),
                ("rate", models.FloatField(default=0.0)),
                ("error", models.TextField(blank=True)),
                ("result", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "recording",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="ingest.recording",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HitJudgment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("query_key", models.CharField(db_index=True, max_length=500)),
                ("start", models.FloatField()),
                ("end", models.FloatField()),
                ("is_correct", models.BooleanField()),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="hit_judgments",
                        to="ingest.recording",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Chapter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.FloatField(verbose_name="start")),
                ("title", models.CharField(max_length=500, verbose_name="title")),
                ("summary", models.TextField(blank=True, verbose_name="summary")),
                ("keywords", models.JSONField(blank=True, default=list, verbose_name="keywords")),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chapters",
                        to="ingest.recording",
                    ),
                ),
            ],
            options={
                "ordering": ["start", "pk"],
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("action", models.CharField(db_index=True, max_length=40)),
                ("details", models.JSONField(default=dict)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "recording",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="ingest.recording",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AccessGrant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "contact",
                    models.CharField(
                        blank=True, max_length=200, verbose_name="email address or phone number"
                    ),
                ),
                ("purpose", models.TextField(blank=True, max_length=2000, verbose_name="purpose")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("requested", "Requested"),
                            ("granted", "Granted"),
                            ("declined", "Declined"),
                            ("revoked", "Revoked"),
                        ],
                        default="requested",
                        max_length=10,
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=ingest.models.grant.generate_grant_token,
                        editable=False,
                        max_length=32,
                        unique=True,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField(blank=True, null=True)),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grants",
                        to="ingest.recording",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PreservationEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("fixity_check", "Fixity Check"),
                            ("archive_check", "Archive Check"),
                            ("bag_export", "Bag Export"),
                            ("bag_import", "Bag Import"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("ok", "Intact"),
                            ("missing", "Missing"),
                            ("altered", "Altered"),
                            ("unreadable", "Unreadable"),
                            ("offline", "Offline"),
                            ("orphaned", "Orphaned"),
                            ("inconsistent", "Inconsistent"),
                        ],
                        default="ok",
                        max_length=20,
                    ),
                ),
                ("details", models.JSONField(blank=True, default=dict)),
                (
                    "master",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="ingest.master",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Redaction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.FloatField(verbose_name="start")),
                ("end", models.FloatField(verbose_name="end")),
                ("reason", models.CharField(blank=True, max_length=500, verbose_name="reason")),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="redactions",
                        to="ingest.recording",
                    ),
                ),
            ],
            options={
                "ordering": ["start"],
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("edit", "Edited"),
                            ("suggestion", "Accepted a suggestion"),
                            ("restoration", "Restored an earlier version"),
                        ],
                        default="edit",
                        max_length=12,
                    ),
                ),
                ("change_id", models.CharField(blank=True, db_index=True, max_length=64)),
                ("start", models.FloatField(default=0.0)),
                ("end", models.FloatField(default=0.0)),
                ("before", models.JSONField(default=list)),
                ("after", models.JSONField(default=list)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="ingest.recording",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Passage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "tier",
                    models.CharField(
                        choices=[
                            ("speech", "Speech"),
                            ("translation", "Translation"),
                            ("chapter", "Chapter"),
                        ],
                        default="speech",
                        max_length=12,
                    ),
                ),
                ("start", models.FloatField()),
                ("end", models.FloatField()),
                (
                    "state",
                    models.CharField(
                        choices=[("output", "Output"), ("corrected", "Corrected"), ("reviewed", "Reviewed")],
                        default="output",
                        max_length=10,
                    ),
                ),
                ("error_count", models.FloatField(default=0.0)),
                ("text", models.TextField()),
                ("language", models.CharField(max_length=35)),
                ("is_language_uncertain", models.BooleanField(db_default=False, default=False)),
                ("speaker", models.CharField(blank=True, max_length=255)),
                ("words", models.BinaryField()),
                ("letters", models.TextField(blank=True)),
                ("roots", models.BinaryField(default=b"")),
                ("frame_duration", models.FloatField(default=0.0)),
                ("posteriors", models.BinaryField(default=b"")),
                ("complete_segment", models.JSONField(null=True)),
                (
                    "recording",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="passages",
                        to="ingest.recording",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="ingest.revision",
                    ),
                ),
                (
                    "alphabet",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="ingest.storedalphabet",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.FloatField()),
                ("end", models.FloatField()),
                ("original_text", models.TextField()),
                ("text", models.TextField()),
                ("comment", models.TextField(blank=True)),
                ("contributor", models.CharField(blank=True, max_length=100)),
                (
                    "status",
                    models.CharField(
                        choices=[("pending", "Pending"), ("accepted", "Accepted"), ("rejected", "Rejected")],
                        db_index=True,
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="ingest.recording",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Term",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("series", "Series"),
                            ("person", "Person"),
                            ("genre", "Genre"),
                            ("subject", "Subject"),
                            ("place", "Place"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(max_length=255, verbose_name="name")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "name"), name="unique_term_name")],
            },
        ),
        migrations.CreateModel(
            name="RecordingTerm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("role", models.CharField(blank=True, max_length=100)),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="term_links",
                        to="ingest.recording",
                    ),
                ),
                (
                    "term",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="links", to="ingest.term"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "public_id",
                    models.CharField(
                        default=ingest.models.recording.generate_public_id,
                        editable=False,
                        max_length=16,
                        unique=True,
                    ),
                ),
                ("files", models.JSONField()),
                ("capture_format", models.JSONField(blank=True, null=True)),
                ("options", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="upload",
                        to="ingest.job",
                    ),
                ),
                (
                    "recording",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="ingest.recording",
                    ),
                ),
                ("stored_recordings", models.ManyToManyField(related_name="+", to="ingest.recording")),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="VocabularyEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=35)),
                ("text", models.CharField(max_length=100)),
                ("variants", models.JSONField(blank=True, default=list)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("language", "text"), name="unique_vocabulary_entry")
                ],
            },
        ),
        migrations.CreateModel(
            name="VocabularyKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("query_key", models.CharField(db_index=True, max_length=255)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="keys",
                        to="ingest.vocabularyentry",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Modification",
            fields=[
                (
                    "recording",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="modification",
                        serialize=False,
                        to="ingest.recording",
                    ),
                ),
                ("modified_at", models.DateTimeField()),
                ("public_modified_at", models.DateTimeField(null=True)),
                ("is_withdrawn", models.BooleanField(default=False)),
                ("public_id", models.CharField(blank=True, max_length=32)),
                ("collection_slug", models.CharField(blank=True, max_length=50)),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["public_id", "public_modified_at", "collection_slug", "is_withdrawn"],
                        name="modification_harvest",
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(
                fields=[
                    "title",
                    "identifier",
                    "earliest_date",
                    "duration",
                    "language",
                    "access",
                    "embargo_until",
                    "transcript_status",
                    "deleted_at",
                ],
                name="recording_table_columns",
            ),
        ),
        migrations.AddIndex(
            model_name="recording",
            index=models.Index(
                fields=["collection", "deleted_at", "access", "embargo_until", "duration"],
                name="recording_collection",
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["status", "-priority", "id"], name="job_queue_order"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "transcribe")),
                fields=("recording",),
                name="one_transcription_job",
            ),
        ),
        migrations.AddIndex(
            model_name="preservationevent",
            index=models.Index(fields=["master", "kind", "-created_at"], name="latest_preservation_event"),
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(fields=["recording", "tier", "start"], name="passage_order"),
        ),
    ]
