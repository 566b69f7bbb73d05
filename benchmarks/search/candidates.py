"""The share of planted, misrecognized rare words whose passage reaches the matcher.

Usage: python -m benchmarks.search.candidates ARCHIVE_DIRECTORY... [--plot FILE]
"""

import argparse
import multiprocessing
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.search.generate import read_manifest, use_archive
from languages import get_language
from search.calibration import Calibration
from search.candidates import FULL_BUDGET, Budget, choose_budget, retrieve_candidates
from search.documents import Visibility
from search.matching import PHONETIC_RANK
from search.phonetic import match_candidates
from search.planning import build_filter_clause
from search.sounds import join_sounds


def measure_recall(directory: Path) -> tuple[int, dict[str, float]]:
    """Return the recall of the full budget, and print that of the default threshold's budgets too."""
    use_archive(directory)
    from ingest.access import OPERATOR
    from ingest.retrieval.backend import get_backend
    from ingest.retrieval.loader import DatabaseLoader

    manifest, loader, calibration = read_manifest(directory), DatabaseLoader(OPERATOR), Calibration()
    restriction = build_filter_clause(Visibility(OPERATOR.access_levels, OPERATOR.content_levels))
    threshold = calibration.compute_thresholds(manifest["hours"] * 3600)[PHONETIC_RANK]

    def is_retrieved(plant: dict, budget: Budget) -> bool:
        key, languages = join_sounds([plant["word"]]), [get_language("so")]
        return plant["passage_id"] in retrieve_candidates(get_backend(), key, languages, restriction, budget)

    outcomes, accepted = defaultdict(list), []
    for plant in manifest["plants"]:
        error_count, min_length, max_length = plant["class"]
        label = f"{error_count} error{'s' * (error_count > 1)}, {min_length}-{max_length} letters"
        outcomes[label].append(is_retrieved(plant, FULL_BUDGET))
        passages = loader.load_candidates([plant["passage_id"]])
        if match_candidates(plant["word"], passages, loader, calibration, threshold):
            max_cost = calibration.compute_max_cost(len(join_sounds([plant["word"]])), threshold)
            budgets = [choose_budget(threshold, max_cost, is_extra) for is_extra in (False, True)]
            accepted.append([outcomes[label][-1], *(is_retrieved(plant, budget) for budget in budgets)])
    recalls = {label: float(np.mean(values)) for label, values in outcomes.items()}
    split_share = np.mean([" " in plant["letters"].strip() for plant in manifest["plants"]])
    print(f"{manifest['hours']} hours: {split_share:.0%} of the words are split")
    for label, recall in recalls.items():
        print(f"  {label}: {recall:.1%}")
    full, default, supplementary = np.mean(accepted, axis=0)
    print(
        f"  of the {len(accepted)} that pass the threshold {threshold:.2f}: full budget {full:.1%}, "
        f"default budget {default:.1%}, supplementary budget {supplementary:.1%}"
    )
    return manifest["hours"], recalls


def plot_recall(recalls_by_hours: dict[int, dict[str, float]], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    hours = sorted(recalls_by_hours)
    for label in recalls_by_hours[hours[0]]:
        axes.plot(hours, [100 * recalls_by_hours[size][label] for size in hours], marker="o", label=label)
    axes.set(xscale="log", xlabel="Archive size (hours)", ylabel="Reach the matcher (%)", ylim=(0, 102))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive_directories", type=Path, nargs="+")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    # A process can open only one archive.
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        recalls_by_hours = dict(pool.map(measure_recall, arguments.archive_directories, chunksize=1))
    if arguments.plot:
        plot_recall(recalls_by_hours, arguments.plot)


if __name__ == "__main__":
    main()
