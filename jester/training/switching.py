"""Which stored model serves: switching in, rolling back and pruning."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from jester.core.database import writing
from jester.core.errors import UserError
from jester.core.models import Site
from jester.ratings.models import Rater
from jester.ratings.personal_data import MODELS_FORGET_IN_DAYS
from jester.training.bundle import Bundle
from jester.training.checking import checked_bytes
from jester.training.models import Ending, Experiment, Policy, StoredModel, Training
from jester.training.own_gauge import review_gauge_set
from jester.training.scoring import score
from recommender import Ratings

KEPT_MODELS = 5
KEPT_DAYS = 7  # and the last model of each of these days
# A model that may hold traces of deleted data goes at this age, with time to spare for a training.
FORGETTING_AGE = timedelta(days=MODELS_FORGET_IN_DAYS - 0.5)
KEPT_TRAININGS = 200


def conclude(training: Training, bundle: Bundle, held_out: Ratings) -> None:
    """Check the model, store it, and switch it in unless there is a reason not to."""
    training.report("Checking the model", 0.95)
    data, scores = checked_bytes(bundle), score(training, bundle, held_out, Policy.load().serving)
    with writing():
        policy = Policy.locked()
        objection = _objection(training, policy, scores)
        training.finish(scores=scores, message=objection)
        StoredModel.objects.create(training=training, data=data)
        if not objection:
            _switch_in(training)
    if not objection:
        review_gauge_set()
    prune()


def _objection(training: Training, policy: Policy, scores: dict[str, float]) -> str:
    if must_be_forgotten().filter(pk=policy.serving_id or 0).exists():
        return ""
    if policy.pinned and Bundle.load(policy.serving_id):
        return f"Not switched in: staff rolled back to training {policy.serving_id}."
    if training.recipe != policy.recipe or training.experiment != Experiment.current():
        return "Not switched in: the settings changed while it ran."
    if scores.get("clearly_worse") and not policy.adopting:  # a live comparison is better evidence
        return (
            f"Not switched in: on raters that neither had seen, its error is "
            f"{scores['change']:.0%} higher than that of the model then serving."
        )
    return ""


def _switch_in(training: Training, pinned: bool = False) -> None:
    training.switched_at = timezone.now()
    training.save(update_fields=["switched_at", "served_anyway"])
    policy = Policy.load()
    adopting = policy.adopting and training.recipe != policy.recipe and not pinned
    Policy.change(serving=training, pinned=pinned, adopting=adopting)
    if experiment := Experiment.current():
        if training.experiment != experiment:
            end_experiment(experiment, Ending.ROLLBACK)
        elif experiment.first_rater is None:
            experiment.first_rater = Rater.objects.last_id() + 1
            experiment.save()
    Site.announce_change()


@writing()
def end_experiment(experiment: Experiment, ending: Ending) -> None:
    ended = {"running": False, "ended_at": timezone.now(), "last_rater": Rater.objects.last_id()}
    if not Experiment.objects.filter(pk=experiment.pk, running=True).update(**ended, ending=ending):
        raise UserError("This comparison had ended already.")
    Site.announce_change()


@writing()
def serve(training: Training) -> None:
    """Serve this model at staff's word. One older than that serving is a rollback, which stays."""
    serving_id = Policy.locked().serving_id
    if training.pk == serving_id:
        raise UserError("This model is serving already.")
    if not Bundle.load(training.pk):
        raise UserError("This training's model has been pruned, or is damaged.")
    training.served_anyway = bool(training.message)
    _switch_in(training, pinned=training.pk < (serving_id or 0))


@writing()
def release_rollback() -> None:
    if not Policy.locked().pinned:
        raise UserError("No rollback is in force.")
    Policy.change(pinned=False)


def must_be_forgotten() -> QuerySet[Training]:
    """Those whose models are old, and were trained before someone's data was deleted."""
    stored, erased_at = Training.objects.filter(stored__isnull=False), Site.load().erased_at
    if erased_at is None:
        return stored.none()
    return stored.filter(started_at__lt=min(erased_at, timezone.now() - FORGETTING_AGE))


@writing()
def prune() -> None:
    forgotten = must_be_forgotten().exclude(pk=Policy.load().serving_id or 0)
    StoredModel.objects.filter(training__in=forgotten).delete()
    stored = Training.objects.filter(stored__isnull=False).order_by("pk")
    recent = stored.filter(switched_at__gt=timezone.now() - timedelta(days=KEPT_DAYS))
    kept = [
        Policy.load().serving_id or 0,
        *stored.reverse().values_list("pk", flat=True)[:KEPT_MODELS],
        *dict(recent.values_list("switched_at__date", "pk")).values(),
    ]
    StoredModel.objects.exclude(pk__in=kept).delete()
    old = list(Training.objects.order_by("-pk").values_list("pk", flat=True)[KEPT_TRAININGS:])
    Training.objects.filter(pk__in=old).exclude(pk__in=kept).delete()
