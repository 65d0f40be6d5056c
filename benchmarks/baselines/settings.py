from jester.settings import *  # noqa: F403
from jester.settings import MIDDLEWARE

ROOT_URLCONF = "benchmarks.baselines.views"
MIDDLEWARE = ["benchmarks.baselines.views.before_all_middleware", *MIDDLEWARE]
