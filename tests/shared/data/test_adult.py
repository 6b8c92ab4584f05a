import numpy as np
import pytest

from shared.data.adult import NUMBERS, load_adult


@pytest.fixture(scope="module")
def adult():
    return load_adult()


def test_the_splits_have_the_official_counts(adult):
    assert len(adult.train) + len(adult.validation) == 32_561
    assert len(adult.validation) == 6_512
    assert adult.train.label.sum() + adult.validation.label.sum() == 7_841
    assert (len(adult.test), adult.test.label.sum()) == (16_281, 3_846)


def test_group_one_is_male(adult):
    assert adult.test.group.sum() == 10_860
    for split in adult[:3]:
        column = split.features[:, adult.feature_names.index("sex=Male")]
        np.testing.assert_array_equal(column, split.group)


def test_numbers_are_standardised_on_the_training_split_alone(adult):
    columns = [adult.feature_names.index(name) for name in NUMBERS]
    np.testing.assert_allclose(adult.train.features[:, columns].mean(axis=0), 0, atol=1e-12)
    np.testing.assert_allclose(adult.train.features[:, columns].std(axis=0, ddof=1), 1)
    assert np.abs(adult.test.features[:, columns].mean(axis=0)).max() > 1e-3


@pytest.mark.parametrize("category", ["age", "workclass", "native-country"])
def test_everyone_is_in_one_bucket_of_a_category(adult, category):
    columns = [name.startswith(f"{category}=") for name in adult.feature_names]
    for split in adult[:3]:
        np.testing.assert_array_equal(split.features[:, columns].sum(axis=1), 1)


def test_neither_the_label_nor_the_sampling_weight_is_a_feature(adult):
    assert not [name for name in adult.feature_names if name.startswith(("income", "fnlwgt"))]


def test_the_seed_moves_the_validation_rows_and_not_the_test_rows(adult):
    other = load_adult(seed=1)
    assert not np.array_equal(other.validation.label, adult.validation.label)
    np.testing.assert_array_equal(other.test.label, adult.test.label)
    np.testing.assert_array_equal(load_adult(seed=0).train.features, adult.train.features)
