from jester.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.baselines.views"
