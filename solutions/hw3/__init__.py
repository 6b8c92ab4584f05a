"""HW3: adversarial debiasing, hard debiasing of word vectors, and analogies."""
