from typing import Any

from jester.core import commands
from jester.jokes.models import Joke
from jester.training.runs import train_now


class Command(commands.Command):
    help = "Train the chosen algorithm now, check the model, and switch it in."

    def handle(self, *args: Any, **options: Any) -> None:
        if not Joke.objects.published().exists():
            self.stdout.write("There are no jokes yet, so there is nothing to train.")
            return
        with commands.progress_bar() as progress:
            training = train_now(progress)
        self.stdout.write(
            f"Trained {training.recipe_label} on {training.n_ratings:,} ratings by "
            f"{training.n_raters:,} raters in {training.seconds:.1f} s. "
            f"{training.message or 'It is now serving.'}"
        )
