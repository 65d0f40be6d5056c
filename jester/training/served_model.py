"""The stored model that serves, or the one that stands in for it."""

import logging
from datetime import datetime
from typing import NamedTuple

from jester.training.bundle import Bundle
from jester.training.models import StoredModel

logger = logging.getLogger(__name__)


class ServedModel(NamedTuple):
    training_id: int
    stored_at: datetime
    bundle: Bundle


def load_served_model(serving_id: int | None, loaded: ServedModel | None) -> ServedModel | None:
    """The model of this training or, if that is damaged, the newest good one that has served."""
    served = StoredModel.objects.filter(training__switched_at__isnull=False)
    keys = served.order_by("-pk").values_list("pk", "stored_at")
    for training_id, stored_at in sorted(keys, key=lambda key: key[0] != serving_id):
        if loaded and (loaded.training_id, loaded.stored_at) == (training_id, stored_at):
            return loaded
        if bundle := Bundle.load(training_id):
            return ServedModel(training_id, stored_at, bundle)
        logger.error(
            "A stored model is damaged, or its class is missing", extra={"training": training_id}
        )
    return None
