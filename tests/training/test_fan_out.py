from django.utils import timezone

from jester.operations import tasks
from jester.ratings import figures
from jester.training import fan_out, fitting
from jester.training.models import Training


def test_even_a_quick_task_renews_the_lease(transactional_db, jokes):
    training = Training()
    training.start()
    fan_out.Parts(training)["plan"] = fitting.make_plan(training)
    Training.objects.update(lease_until=timezone.now())
    fan_out.work_on_share(training.pk, fan_out.COPYING, share=0, shares=1)
    assert Training.is_being_worked_on()


def test_the_tally_waits_for_a_training_to_end(jokes):
    training = Training()
    training.start()
    tasks.tend()
    assert figures.read("tally").computed_at is None
    training.finish()
    tasks.tend()
    assert figures.read("tally").computed_at is not None
