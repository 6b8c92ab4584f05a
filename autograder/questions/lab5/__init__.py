"""Lab 5's questions, in the notebook's order."""

from autograder.questions.lab5 import augmentation, lipstick, soft, weat

QUESTIONS = [*weat.QUESTIONS, *augmentation.QUESTIONS, *lipstick.QUESTIONS, *soft.QUESTIONS]
