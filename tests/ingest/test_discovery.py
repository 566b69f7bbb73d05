from ingest.discovery import Source, discover_sources


def create_files(directory, *names):
    paths = [directory / name for name in names]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    return paths


def test_a_directory_yields_its_media_recursively_and_reports_the_rest(tmp_path):
    first, second, cover = create_files(tmp_path, "a.WAV", "side/b.mp3", "cover.jpg")
    create_files(tmp_path, "._a.WAV", ".trash/c.mp3", "home/media/d.mp3")

    discovery = discover_sources([tmp_path, first], excluded_directory=tmp_path / "home")

    assert [group.sources for group in discovery.groups] == [(Source(first),), (Source(second),)]
    assert discovery.skipped_paths == [cover]
    assert discovery.errors == []


def test_transcripts_pair_by_stem_in_order_of_preference_even_when_a_wildcard_names_them(tmp_path):
    paths = create_files(tmp_path, "Tape.1.mp3", "tape.1.SRT", "Tape.1.json", "Tape.1.txt")
    create_files(tmp_path, "Tape.2.vtt", "Tape.vtt")
    audio, srt, transcript_json, text = paths

    (group,) = discover_sources(paths, tmp_path / "home").groups

    assert group.sources == (Source(audio, (transcript_json, srt, text)),)


def test_a_directory_without_media_is_an_error(tmp_path):
    create_files(tmp_path, "notes.txt")

    assert discover_sources([tmp_path], tmp_path / "home").errors == [
        f"{tmp_path}: the directory has no audio or video file"
    ]
