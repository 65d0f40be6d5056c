import argparse
import os
from importlib import import_module
from pathlib import Path

BENCHMARKS = {
    "served": "every joke shown, on a mature site and a young one, beside LensKit and a bandit",
    "peers": "error and fitting time beside Surprise, LensKit and myFM",
    "search": "the peers' best settings, found on training data alone",
    "batch": "the top ten for every rater, beside LensKit's batch run",
    "library": "every algorithm on the Jester data, and two on 5,000 items × 200,000 raters",
    "bulk": "import, training, export and backup, beside the database's own speed",
    "rating": "the rating path beside a plain ORM view and a bare upsert",
    "million": "the rating path and training with a million raters",
    "comparisons": "how often a live comparison names a false winner, and how soon a true one",
    "scripts": "how far scripted raters can push a poor joke",
    "sweep": "every page, API call, command and library call on three sites, slowest first",
}

parser = argparse.ArgumentParser(
    prog="./run benchmark",
    epilog="\n".join(f"{name:12} {about}" for name, about in BENCHMARKS.items()),
    formatter_class=argparse.RawDescriptionHelpFormatter,
)
parser.add_argument("name", choices=BENCHMARKS)
parser.add_argument(
    "--data",
    type=lambda text: Path(text).resolve(),
    default=os.environ.get("JESTER_DATASET_DIR"),
    help="a folder of Berkeley's zips (default: JESTER_DATASET_DIR)",
)
parser.add_argument(
    "--movielens",
    type=Path,
    default=os.environ.get("MOVIELENS_FILE"),
    help="ratings.csv of MovieLens small, or a zip of it (default: MOVIELENS_FILE)",
)
parser.add_argument("--postgres", action="store_true", help="use a throwaway PostgreSQL and Redis")
parser.add_argument("--seconds", type=float, default=5, help="of each burst of requests")
parser.add_argument("--millions", type=int, nargs="*", default=[4, 40], help="of ratings, for bulk")
options = parser.parse_args()
if options.data is None and options.name != "million":
    parser.error("give --data DIR, or set JESTER_DATASET_DIR")
if options.movielens is None and options.name in ("peers", "search"):
    parser.error("give --movielens FILE, or set MOVIELENS_FILE")
import_module(f"benchmarks.{options.name}").main(options)
