"""Who may use each route. A new route needs one line in ROUTES."""

from dataclasses import dataclass, field
from enum import Enum, auto


class Rule(Enum):
    """A route with `public_id` in its URL or query is requested once for each access state."""

    ANYONE = auto()
    METADATA = auto()  # Whoever may see the recording's catalog record.
    CONTENT = auto()  # Whoever may hear it.
    REQUEST = auto()  # Anyone, if the recording is catalog-only.
    CORRECTION = auto()  # Librarians, and its assigned transcribers.
    STAFF = auto()
    LIBRARIAN = auto()
    ADMINISTRATOR = auto()
    TOKEN = auto()  # Whoever has the secret in the URL. The matrix has a wrong one.


@dataclass(frozen=True)
class Route:
    """`arguments` add to those of sample_archive.build_archive, which `query` may name in braces."""

    rule: Rule
    query: str = ""
    arguments: dict = field(default_factory=dict)
    is_reachable: bool = True  # False if the sample archive lacks its object, so that all get 404.
    write_rule: Rule | None = None  # Allows writes to some who may not read the route.
    reports_withdrawals: bool = False  # It gives the id, and nothing else, of what was once public.


ANYONE, METADATA, CONTENT, REQUEST, CORRECTION, STAFF, LIBRARIAN, ADMINISTRATOR, TOKEN = Rule

# A list requests the route in several ways.
ROUTES = {
    "about": Route(ANYONE),
    "api-assignments": Route(STAFF),
    "api-audio": Route(CONTENT),
    "api-chapter": Route(CORRECTION),
    "api-chapters": [Route(CONTENT, write_rule=CORRECTION), Route(CORRECTION, "include_withheld=true")],
    "api-chunk": Route(LIBRARIAN, arguments={"index": 0}),
    "api-clip": Route(CONTENT, "t=0.5,3"),
    "api-collection": Route(ANYONE),
    "api-collections": Route(ANYONE),
    "api-decision": Route(LIBRARIAN),
    "api-decoding": Route(LIBRARIAN),
    "api-docs": Route(ANYONE),
    "api-docs-file": Route(ANYONE, arguments={"name": "swagger-ui.css"}),
    "api-hit-export": Route(ANYONE, "q=kalluun"),
    "api-hypotheses": [Route(CONTENT), Route(CONTENT, "tier=translation")],
    "api-index": Route(ANYONE),
    "api-job": Route(LIBRARIAN),
    "api-job-action": Route(LIBRARIAN, arguments={"action": "retry"}),
    "api-jobs": Route(LIBRARIAN),
    "api-judgments": Route(LIBRARIAN),
    "api-missing": Route(ANYONE, arguments={"name": "missing"}, is_reachable=False),
    "api-recording": Route(METADATA),
    "api-recording-restoration": Route(LIBRARIAN),
    "api-recording-suggestions": Route(STAFF),
    "api-recordings": [Route(ANYONE), Route(ANYONE, "updated_since=2000-01-01", reports_withdrawals=True)],
    "api-redaction": Route(LIBRARIAN, arguments={"redaction_id": 1}),
    "api-redactions": Route(LIBRARIAN),
    "api-revision-restoration": Route(CORRECTION, arguments={"revision_id": 1}),
    "api-revisions": Route(CORRECTION),
    "api-schema": Route(ANYONE),
    "api-search": [Route(ANYONE), Route(ANYONE, "q=kalluun")],
    "api-segment": Route(ANYONE),
    "api-segments": Route(CORRECTION),
    "api-suggest": Route(ANYONE, "q=ka"),
    "api-suggestions": Route(LIBRARIAN),
    "api-terms": [Route(ANYONE, f"kind={kind}") for kind in ("person", "subject")],
    "api-text": Route(ANYONE),
    "api-transcript": Route(CONTENT, arguments={"format_name": "json"}),
    "api-transcript-export": Route(ANYONE),
    "api-upload": Route(LIBRARIAN, is_reachable=False),
    "api-upload-completion": Route(LIBRARIAN),
    "api-uploads": Route(LIBRARIAN),
    "api-vocabulary": Route(LIBRARIAN),
    "api-vocabulary-entry": Route(LIBRARIAN),
    "asset": Route(ANYONE, arguments={"version": "0", "name": "css/staff.css"}),
    "audio": [Route(CONTENT), Route(CONTENT, "start=1.1")],
    "browse": Route(ANYONE),
    "browse_category": [Route(ANYONE, arguments={"category": name}) for name in ("collection", "person")],
    "citation": Route(METADATA, "t=0,4", {"format_name": "ris"}),
    "clip": Route(CONTENT, "t=0.5,3"),
    "embed": Route(CONTENT, "t=0,4"),
    "export_results": Route(ANYONE, "q=kalluun"),
    "grant_link": Route(TOKEN),
    "home": Route(ANYONE),
    "iiif:archive": Route(ANYONE),
    "iiif:archive_search": Route(ANYONE, "q=kalluun"),
    "iiif:collection": Route(ANYONE),
    "iiif:collection_search": Route(ANYONE, "q=kalluun"),
    "iiif:manifest": Route(CONTENT),
    "iiif:manifest_search": Route(CONTENT, "q=kalluun"),
    "iiif:transcript": Route(CONTENT),
    "iiif:translation": Route(CONTENT),
    "logo": Route(ANYONE, arguments={"version": "0"}, is_reachable=False),
    "oai": [
        *(Route(ANYONE, f"verb={verb}") for verb in ("Identify", "ListMetadataFormats", "ListSets")),
        *(
            Route(ANYONE, f"verb={verb}&metadataPrefix={prefix}", reports_withdrawals=True)
            for verb in (
                "ListIdentifiers",
                "ListRecords",
                "GetRecord&identifier=oai:raadi.localhost:{public_id}",
            )
            for prefix in ("oai_dc", "pbcore")
        ),
    ],
    "progress": Route(CONTENT),
    "recording": Route(METADATA, "q=kalluun&t=0,4"),
    "request_access": Route(REQUEST),
    "robots": Route(ANYONE),
    "search": [Route(ANYONE), Route(ANYONE, "q=kalluun")],
    "segment": [Route(ANYONE), Route(CONTENT, "recording={public_id}")],
    "share": Route(METADATA, "t=0,4"),
    "sitemap": Route(ANYONE, arguments={"number": 1}),
    "sitemap_index": Route(ANYONE),
    "suggest_correction": Route(CONTENT),
    "transcript": Route(CONTENT, arguments={"format_name": "json"}),
    "staff:assignments": Route(STAFF),
    "staff:audit": Route(LIBRARIAN),
    "staff:capture": Route(LIBRARIAN, "recording={public_id}"),
    "staff:capture_start": Route(LIBRARIAN),
    "staff:catalog_export": Route(LIBRARIAN, arguments={"format_name": "csv"}),
    "staff:catalog_import": Route(LIBRARIAN),
    "staff:catalog_preview": Route(LIBRARIAN),
    "staff:collections": Route(LIBRARIAN),
    "staff:dashboard": Route(LIBRARIAN),
    "staff:decide_suggestion": Route(LIBRARIAN),
    "staff:editor": Route(CORRECTION),
    "staff:editor_alternatives": Route(CORRECTION),
    "staff:editor_audio": Route(CORRECTION),
    "staff:editor_chapters": Route(CORRECTION),
    "staff:editor_history": Route(CORRECTION),
    "staff:editor_peaks": Route(CORRECTION),
    "staff:editor_redactions": Route(LIBRARIAN),
    "staff:editor_save": Route(CORRECTION),
    "staff:editor_segments": Route(CORRECTION),
    "staff:grant": Route(LIBRARIAN),
    "staff:grant_new": Route(LIBRARIAN),
    "staff:grant_withdraw": Route(LIBRARIAN),
    "staff:grants": Route(LIBRARIAN),
    "staff:heading": Route(LIBRARIAN),
    "staff:heading_delete": Route(LIBRARIAN),
    "staff:heading_duplicates": Route(LIBRARIAN),
    "staff:heading_merge": Route(LIBRARIAN, "selected={heading_id}&selected={other_heading_id}"),
    "staff:heading_names": Route(LIBRARIAN),
    "staff:heading_new": Route(LIBRARIAN),
    "staff:headings": Route(LIBRARIAN),
    "staff:home": Route(STAFF),
    "staff:job_control": Route(LIBRARIAN),
    "staff:job_control_all": Route(LIBRARIAN),
    "staff:job_summary": Route(LIBRARIAN),
    "staff:jobs": Route(LIBRARIAN),
    "staff:judge_hit": Route(LIBRARIAN),
    "staff:login": Route(ANYONE),
    "staff:logout": Route(ANYONE),
    "staff:password_change": Route(STAFF),
    "staff:password_link": Route(TOKEN, arguments={"uidb64": "MQ"}),
    "staff:recording": Route(LIBRARIAN),
    "staff:recording_action": Route(LIBRARIAN),
    "staff:recording_export": Route(LIBRARIAN),
    "staff:recording_new": Route(LIBRARIAN),
    "staff:recordings": Route(LIBRARIAN),
    "staff:review": Route(LIBRARIAN),
    "staff:review_hits": Route(LIBRARIAN, "q=kalluun"),
    "staff:review_judgments": Route(LIBRARIAN),
    "staff:review_suggestions": Route(LIBRARIAN),
    "staff:setup": Route(TOKEN),
    "staff:site_settings": Route(ADMINISTRATOR),
    "staff:token_revoke": Route(STAFF, arguments={"token_id": 1}),
    "staff:tokens": Route(STAFF),
    "staff:undo_judgment": Route(LIBRARIAN),
    "staff:upload": Route(LIBRARIAN),
    "staff:upload_conclude": Route(LIBRARIAN),
    "staff:upload_list": Route(LIBRARIAN),
    "staff:upload_start": Route(LIBRARIAN),
    "staff:upload_transfer": Route(LIBRARIAN),
    "staff:user": Route(ADMINISTRATOR),
    "staff:user_new": Route(ADMINISTRATOR),
    "staff:user_reset": Route(ADMINISTRATOR),
    "staff:users": Route(ADMINISTRATOR),
    "staff:vocabulary": Route(LIBRARIAN),
    "staff:vocabulary_delete": Route(LIBRARIAN),
    "staff:vocabulary_entry": Route(LIBRARIAN),
}
