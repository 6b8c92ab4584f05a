from dataclasses import replace

import numpy as np
import pytest

from shared.feedback.suite import load_checks
from shared.hints import diagnose
from shared.hints.causes.error_kinds import KINDS
from tests.support.asking import causes, cell, question, told, verdict_of

CASES = question(lambda m, v: m.sum() + v.sum(), (np.arange(6.0).reshape(2, 3), np.array([1, 0])))
TENSOR = "import torch; t = torch.tensor(m, requires_grad=True); "

LINES = {
    "broadcasting": "m / m.sum(axis=1)",
    "matrix_product_shapes": "m @ v",
    "array_as_condition": "(v == 1) and (v > 0)",
    "array_in_a_list": "list(m).remove(m[1])",
    "comparison_without_brackets": "v == 1 & v == 0",
    "bitwise_on_numbers": "m & m",
    "caret_for_power": "m ^ 2",
    "arithmetic_on_masks": "(v > 0) - (v < 1)",
    "float_index": "m[len(m) / 2]",
    "wrong_index_type": "list(v)[0, 1]",
    "array_for_integer": "np.concatenate(m, v)",
    "value_for_axis": "np.max(v, 0.0)",
    "index_shapes": "np.take_along_axis(m, v, 1)",
    "mask_length": "m[0][v == 1]",
    "assignment_shapes": "m.copy()[0] = v",
    "joining_shapes": "np.vstack([m, v])",
    "duplicate_labels": "pd.DataFrame({'a': 0, 'b': 0, 'c': v}).pivot(index='a', columns='b')",
    "reshape_size": "m.reshape(4)",
    "missing_axis": "v.sum(axis=1)",
    "many_for_one": "float(v)",
    "nothing_there": "m[m > 9].max()",
    "spent_iterator": "rows = iter(v); list(rows); max(rows)",
    "index_out_of_range": "v[len(v)]",
    "missing_key": "{1: 2}[v[1]]",
    "division_by_zero": "1 / len([])",
    "value_out_of_range": "np.quantile(v, 50)",
    "wrong_dtype": "w = v.copy(); w /= 2",
    "text_for_numbers": "np.array(['a']).astype(float)",
    "none_used": "list(v).sort()[0]",
    "method_not_called": "v.sum / 2",
    "not_callable": "v.shape()",
    "iterator_as_list": "len(zip(v, v))",
    "unpacking": "a, b, c = v",
    "unhashable": "{v: 1}",
    "list_as_array": "[1, 2] / 2",
    "wrong_arguments": "answer(m)",
    "missing_attribute": "v.length",
    "missing_import": "itertools.combinations(v, 2)",
    "missing_library": "import not_installed_anywhere",
    "undefined_name": "weights * v",
    "misspelt_name": "lengths = v; lenghts",
    "unassigned_variable": "total += 1",
    "changed_while_looping": "d = {0: 1}; [d.update({k + 1: 1}) for k in d]",
    "endless_recursion": "answer(m, v)",
    "failed_assertion": "assert len(v) == 3",
    "code_after_raise": "raise NotImplementedError\n    return 1",
    "unfinished": "w = v; raise NotImplementedError",
    "wrong_type": "len(3)",
    "error_on_a_line": "np.linalg.inv(m)",
}
TORCH_LINES = {
    "numpy_on_gradients": "np.log(t)",
    "numpy_and_torch_mixed": "torch.log(m)",
    "graph_freed": "s = (t * t).sum(); s.backward(); s.backward()",
    "no_gradient": "t.detach().sum().backward()",
    "gradient_of_many": "t.backward()",
    "in_place_on_gradients": "t += 1",
    "dot_of_matrices": "torch.dot(t, t)",
    "loss_shapes": "torch.nn.functional.binary_cross_entropy_with_logits(t[:, :1], t[:, 0])",
}


@pytest.mark.parametrize("kind", LINES)
def test_an_error_is_told_by_its_kind(kind):
    assert causes(CASES, cell(f"def answer(m, v):\n    {LINES[kind]}")) == [kind]


@pytest.mark.slow
def test_torchs_errors_are_told_by_their_kind():
    for kind, line in TORCH_LINES.items():
        assert causes(CASES, cell(f"def answer(m, v):\n    {TENSOR}{line}")) == [kind]


def test_an_error_outside_the_answer_is_put_down_to_its_signature_or_its_result():
    assert causes(CASES, cell("def answer(m): pass")) == ["changed_signature"]
    call = load_checks("def first(function, v): return function(v)[0]")["first"]
    unpacked = question(lambda v: (v, 1), (2.0,), call=call)
    assert causes(unpacked, cell("def answer(v): return v")) == ["unusable_result"]


def test_every_kind_has_an_example():
    others = {"changed_signature", "unusable_result", "not_fitted"}
    assert KINDS.keys() == LINES.keys() | TORCH_LINES.keys() | others


def test_the_line_is_shown_with_its_values_and_with_no_hint():
    answer = cell("""
        def scaled(rows, sizes):
            return rows / sizes
        def answer(m, v):
            return scaled(m, v)
    """)
    text = told(replace(CASES, hint="Add."), answer)
    assert "line 4, in answer\n      return scaled(m, v)" in text
    assert "`rows` is an array of shape (2, 3), float64" in text
    assert "`sizes` is an array of shape (2,), int64: [1, 0]" in text
    assert "Hint" not in text


def test_an_untouched_stub_is_still_to_do():
    verdict = verdict_of(
        CASES, cell('def answer(m, v):\n    "Doc."\n    raise NotImplementedError')
    )
    assert verdict.is_stub
    assert not diagnose(verdict).causes
    assert not diagnose(verdict).needs_search
