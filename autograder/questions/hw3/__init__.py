"""HW3's questions, in the notebook's order."""

from autograder.questions.hw3 import analogies, debias, geometry, gradients, losses, training

QUESTIONS = [
    *losses.QUESTIONS,
    *gradients.QUESTIONS,
    *training.QUESTIONS,
    *geometry.QUESTIONS,
    *debias.QUESTIONS,
    *analogies.QUESTIONS,
]
