from argparse import ArgumentParser
from typing import Any

from jester.core import commands
from jester.jokes.models import Joke, Source
from jester.operations.health import worker_is_alive
from jester.ratings.models import Rater, Rating
from jester.training.models import Policy, Training


class Command(commands.Command):
    help = "Show how many jokes, raters and ratings there are, and which model is serving."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="print JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        serving, last = Policy.load().serving, Training.objects.order_by("-pk").first()
        ratings = Rating.objects.filter(value__isnull=False)
        if Source.objects.filter(ready=False).exists():
            ratings = ratings.filter(rater__in=Rater.objects.visible())
        status = {
            "jokes": Joke.objects.published().count(),
            "raters": Rater.objects.visible().count(),
            "ratings": ratings.count(),
            "model": serving
            and {
                **serving.recipe,
                "training": serving.pk,
                "trained_at": serving.finished_at,
                "raters": serving.n_raters,
                "ratings": serving.n_ratings,
            },
            "last_training": last
            and {
                "id": last.pk,
                "state": last.state,
                "attempts": last.attempts,
                "failure": last.failure or None,
                "message": last.message,
            },
            "worker_alive": worker_is_alive(),
            "simulated": Source.objects.filter(kind=Source.Kind.SIMULATED).exists(),
        }
        if options["json"]:
            self.print_json(status)
            return
        lines = [f"{name.title()}: {status[name]:,}" for name in ("jokes", "raters", "ratings")]
        lines[1] += " (simulated ones among them)" if status["simulated"] else ""
        lines.append(f"Model: {f'{serving.recipe_label}, {serving}' if serving else 'none yet'}")
        lines += [f"{last}: {last.state}. {last.message}"] if last else []
        lines.append(f"Worker: {'alive' if status['worker_alive'] else 'not seen lately'}")
        self.stdout.write("\n".join(lines))
