import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import ingest.models.recording


class Migration(migrations.Migration):
    initial = True

    dependencies = []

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
                ("name", models.CharField(max_length=255, unique=True)),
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
                ("title", models.CharField(max_length=500)),
                ("description", models.TextField(blank=True)),
                ("language", models.CharField(max_length=35)),
                ("date", models.CharField(blank=True, max_length=10)),
                ("subjects", models.JSONField(blank=True, default=list)),
                ("duration", models.FloatField(default=0.0)),
                (
                    "access",
                    models.CharField(
                        choices=[("private", "Private"), ("public", "Public")],
                        default="private",
                        max_length=20,
                    ),
                ),
                (
                    "transcript_status",
                    models.CharField(
                        choices=[
                            ("pending", "Transcription in progress"),
                            ("machine", "Machine transcript"),
                            ("imported", "Supplied transcript"),
                            ("no_speech", "No speech detected"),
                            ("no_model", "Not transcribed"),
                            ("failed", "Transcription failed"),
                        ],
                        default="pending",
                        max_length=20,
                    ),
                ),
                ("model_name", models.CharField(blank=True, max_length=255)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "collection",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="recordings",
                        to="ingest.collection",
                    ),
                ),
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
                ("byte_count", models.BigIntegerField()),
                ("sample_rate", models.PositiveIntegerField()),
                ("channel_count", models.PositiveSmallIntegerField()),
                (
                    "recording",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="master",
                        to="ingest.recording",
                    ),
                ),
            ],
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
                (
                    "kind",
                    models.CharField(
                        choices=[("transcribe", "Transcribe")], default="transcribe", max_length=20
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=20,
                    ),
                ),
                ("attempt_count", models.PositiveSmallIntegerField(default=0)),
                ("available_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("worker_id", models.CharField(blank=True, max_length=64)),
                ("lease_expires_at", models.DateTimeField(blank=True, null=True)),
                ("progress", models.FloatField(default=0.0)),
                ("error", models.TextField(blank=True)),
                (
                    "recording",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="ingest.recording",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("recording", "kind"), name="unique_job_per_recording")
                ],
            },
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
                ("index", models.PositiveIntegerField()),
                ("start", models.FloatField()),
                ("end", models.FloatField()),
                ("text", models.TextField()),
                ("language", models.CharField(max_length=35)),
                ("speaker", models.CharField(blank=True, max_length=255)),
                ("words", models.BinaryField()),
                ("letters", models.TextField(blank=True)),
                ("roots", models.BinaryField(default=b"")),
                ("frame_duration", models.FloatField(default=0.0)),
                ("posteriors", models.BinaryField(default=b"")),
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
                    "alphabet",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="ingest.storedalphabet",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("recording", "index"), name="unique_passage_index")
                ],
            },
        ),
    ]
