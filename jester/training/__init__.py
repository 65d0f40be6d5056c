"""Trainings, the models they store, and the evidence that staff act on."""
