from jester.core.database import writing
from jester.jokes.models import GaugeSet, Source
from jester.ratings.models import Member, Rater, RaterGroup

NAME = "A simulated class"
SIZE = 60


@writing()
def simulated_class() -> RaterGroup:
    """Some of the demo's raters, with the gauge set that they were all given."""
    if group := RaterGroup.objects.filter(name=NAME).first():
        return group
    group = RaterGroup.objects.create(name=NAME, gauge_set=GaugeSet.objects.order_by("pk").first())
    raters = Rater.objects.filter(source__kind=Source.Kind.SIMULATED).order_by("pk")[:SIZE]
    Member.objects.bulk_create(Member(group=group, rater=each, was_new=False) for each in raters)
    return group
