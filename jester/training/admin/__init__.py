from jester.training.admin import experiments, gauge_sets, policy, trainings

__all__ = ["experiments", "gauge_sets", "policy", "trainings"]
