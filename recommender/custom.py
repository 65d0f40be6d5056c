"""An algorithm of your own, outside this package."""

import importlib.util
import sys
from pathlib import Path
from typing import Any, ClassVar

from recommender import storage
from recommender.algorithm import Algorithm, Stage, algorithm


@algorithm
class CustomAlgorithm(Algorithm):
    """Write `fit(self, ratings)` and `estimate(self, items, values)`. Annotated fields are options.

    All that `fit` sets is saved: arrays, numbers, text, and lists, tuples and dicts of those.
    """

    streams: ClassVar[bool] = False
    stores_every_attribute: ClassVar[bool] = True
    own_fit: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        taken = storage.STORABLE.get(cls.__name__)
        if taken and not issubclass(taken, CustomAlgorithm):
            raise ValueError(f"The name {cls.__name__} is taken: give your class another")
        if "fit" in vars(cls):  # it becomes the one stage, so that a site can train it too
            cls.own_fit = cls.fit
            del cls.fit
        algorithm(cls)

    def stages(self) -> list[Stage]:
        return [Stage(lambda ratings: ratings, self.own_fit)]


def load_class(address: str) -> type[Algorithm]:
    """Run the file of FILE.py:Class, which makes the class known by its name."""
    file, _, name = address.rpartition(":")
    if not (file.endswith(".py") and Path(file).is_file()):
        raise ValueError(f"There is no file {file or address}. Write it as FILE.py:Class.")
    spec = importlib.util.spec_from_file_location(f"custom_{Path(file).stem}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    cls = getattr(module, name, None)
    if not (isinstance(cls, type) and issubclass(cls, CustomAlgorithm)):
        raise ValueError(f"{file} has no class {name} that derives from CustomAlgorithm.")
    if cls.__abstractmethods__:
        raise ValueError(f"{name} lacks the method {min(cls.__abstractmethods__)}.")
    if not hasattr(cls, "own_fit"):
        raise ValueError(f"{name} lacks the method fit.")
    return cls
