"""What each kind of error means in an answer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ErrorKind:
    """What one kind of error means, and the pattern of its message."""

    meaning: str
    pattern: str = ""  # searched for in "Class: message". With none, `kind_of_error` decides
    is_symptom: bool = True  # the slip may be on an earlier line than the one that raises


def _plain(meaning: str, pattern: str = "") -> ErrorKind:
    return ErrorKind(meaning, pattern, is_symptom=False)


# The first pattern that matches wins.
KINDS = {
    "code_after_raise": _plain(
        "The line `raise NotImplementedError` is still there, so the code below it never runs."
    ),
    "unfinished": _plain(
        "Your code still reaches `raise NotImplementedError`. Is that line left over, or is a "
        "part still to be written?"
    ),
    "changed_signature": _plain(
        "The checks cannot call your function as the stub declares it. Does your `def` line still "
        "have the stub's parameters, with their defaults?"
    ),
    "unusable_result": ErrorKind(
        "Your code ran, and the error came when the check used what it returned. Is that what the "
        "docstring asks for?"
    ),
    "spent_iterator": ErrorKind(
        "An iterator here has no item to give. Either nothing meets its condition, or it is used "
        "up: a generator, `zip` or `map` gives each item once. Which is it on this input?",
        r"^StopIteration|optimizer got an empty parameter|`inputs` argument .* cannot be empty",
    ),
    "missing_import": _plain(
        "That name belongs to a library, and has not been imported. Is the import in your "
        "notebook, under this very name, and has its cell been run?"
    ),
    "misspelt_name": _plain(
        "Nothing of that name exists, though your function has a variable with nearly that name. "
        "Is it spelled the same in both places?"
    ),
    "undefined_name": _plain(
        "Nothing of that name exists when this line runs: it is no parameter, and no line before "
        "has set or imported it. If it is a variable of another cell, or a symbol from the "
        "formula, what is it called among your function's arguments?",
        r"^NameError",
    ),
    "unassigned_variable": ErrorKind(
        "This variable is read before the function has given it a value. Is there a path to this "
        "line, such as an `if` that is false or a loop of no rounds, that never assigns it?",
        r"^UnboundLocalError",
    ),
    "missing_library": _plain(
        "This import fails here. Is the name spelled right, and is the library one that the "
        "notebook's instructions allow?",
        r"^(ModuleNotFound|Import)Error",
    ),
    "numpy_on_gradients": _plain(
        "A tensor that carries gradients is being turned into a NumPy array, which cannot carry "
        "them. If gradients must flow through this step, which torch function does the same job?",
        r"Can't call numpy\(\) on Tensor that requires grad",
    ),
    "numpy_and_torch_mixed": _plain(
        "NumPy and torch are mixed here: a function of one is given a value, or a keyword, of the "
        "other. Which of the two is each value on this line?",
        r"must be Tensor, not numpy|expected Tensor .* got numpy|'numpy.ndarray' and 'Tensor'"
        r"|'Tensor' and 'numpy.ndarray'|invalid combination of arguments - got \(.*(out=None|numpy)"
        r"|unexpected keyword argument '(dim|keepdim)'"
        r"|'Tensor' object has no attribute '(astype|copy)'"
        r"|ndarray' object has no attribute '(unsqueeze|clone|detach|numel|norm|float|abs|pow)'",
    ),
    "graph_freed": _plain(
        "Taking gradients frees the graph that they came through, and this line needs that graph "
        "again. Which earlier call went through it, and how can that call keep it?",
        r"backward through the graph a second time",
    ),
    "no_gradient": ErrorKind(
        "A gradient is asked for where none can flow: the value does not depend on that tensor, or "
        "was cut off from it, as by `.detach()`, `.item()`, `no_grad` or a new `torch.tensor`.",
        r"does not require grad|not have been used in the graph",
    ),
    "gradient_of_many": ErrorKind(
        "Gradients are taken of one number, and this tensor has several. Has it been reduced?",
        r"implicitly created only for scalar",
    ),
    "in_place_on_gradients": ErrorKind(
        "A tensor that the gradient needs was changed in place, as by `+=` or `x[i] = ...`. "
        "Which step could make a new tensor instead?",
        r"in-?place operation",
    ),
    "comparison_without_brackets": _plain(
        "`&` and `|` bind more tightly than `==` and `<`, so Python groups this line differently "
        "from how it reads. What does the `&` or `|` have on each side of it?"
    ),
    "caret_for_power": _plain("In Python `^` is not a power: it works on the bits of integers."),
    "array_as_condition": _plain(
        "`and`, `or`, `not`, `if`, `max`, `min` and `a < x < b` need one truth value, and here get "
        "a whole array. Do you mean an answer for each entry, or one for them all?",
        r"truth value of an? .* is ambiguous|Boolean value of Tensor",
    ),
    "array_in_a_list": _plain(
        "`.index` and `.remove` compare a list's items with `==`, and for arrays that gives "
        "one answer for each entry. Could you go by position instead?"
    ),
    "bitwise_on_numbers": ErrorKind(
        "`&`, `|` and `~` work on masks of True and False, and here meet floats. Is each side a "
        "mask?",
        r"ufunc '(bitwise_\w+|invert)'|\"bitwise_\w+\" not implemented|for [&|~^]: '.*float"
        r"|~ \(operator.invert\)",
    ),
    "arithmetic_on_masks": ErrorKind(
        "A mask of True and False is used here where numbers are needed. What is its dtype?",
        r"numpy boolean (subtract|negative)|with (a|two) bool tensors?|Got: Bool",
    ),
    "value_for_axis": _plain(
        "`np.max`, `np.min`, `np.sum` and `np.mean` take one array, and read a second argument as "
        "its axis. Do you mean to combine two values, or the entries of one?"
    ),
    "float_index": ErrorKind(
        "A position or a count must be an integer, and here it is a float. `/`, `np.ceil` and "
        "`np.floor` give floats even for whole numbers, and floats of 0 and 1 are not a mask.",
        r"indices must be integers.* not (numpy\.)?float|slice indices must be integers"
        r"|float\d*' object cannot be interpreted as an integer|used as indices must be",
    ),
    "wrong_index_type": ErrorKind(
        "What is in the square brackets is not a kind of index that this value takes. A list takes "
        "one integer or a slice; an array also takes masks and arrays of integers.",
        r"indices must be integers|only integers, slices",
    ),
    "array_for_integer": ErrorKind(
        "An array stands where a single integer is needed: as a list's index, or as an argument "
        "that the function takes for an axis or a size. Which value is in that place?",
        r"only integer (scalar arrays|tensors)",
    ),
    "mask_length": ErrorKind(
        "A mask needs one entry for each row of what it selects from, and here the lengths differ. "
        "Has one of the two been filtered already, or is the mask on the wrong axis?",
        r"boolean index did not match|shape of the mask|Unalignable boolean|Item wrong length",
    ),
    "matrix_product_shapes": ErrorKind(
        "A matrix product needs the last axis on its left to be as long as the first axis on its "
        "right, and here it is not. Write down each factor's shape: which axis should be summed?",
        r"matmul: |shapes .* not aligned|shapes cannot be multiplied|size mismatch, got"
        r"|matrices are not aligned",
    ),
    "dot_of_matrices": _plain(
        "`torch.dot` takes two flat vectors only, and here gets a tensor with more axes, or none. "
        "Which shapes can the arguments have?",
        r"1D tensors expected",
    ),
    "loss_shapes": ErrorKind(
        "This loss compares its two tensors entry by entry, so they need the very same shape: "
        "(n, 1) is not (n,), and both must hold the same rows.",
        r"[Tt]arget size .* (same as|different to) (the )?input size",
    ),
    "assignment_shapes": ErrorKind(
        "What is assigned here does not have the shape of the place that it goes into. How many "
        "values are on each side of the `=`?",
        r"could not broadcast input array|cannot assign \d+ input values|shape mismatch: value"
        r"|assigned grad|Length of values|non-broadcastable output|array indexing assignment",
    ),
    "broadcasting": ErrorKind(
        "Arithmetic pairs two arrays entry by entry, lining their shapes up from the right, and "
        "these two shapes do not line up. Which axis of one is meant to meet which of the other?",
        r"could not be broadcast|must match the size of tensor|cannot be broadcast",
    ),
    "index_shapes": ErrorKind(
        "This function needs its indices to have as many axes as the array that they pick from. "
        "What is the shape of each?",
        r"`indices` and `arr` must have|Index tensor must have the same number",
    ),
    "joining_shapes": ErrorKind(
        "The pieces that are joined here do not fit together. What is the shape of each, and along "
        "which axis should they be joined?",
        r"all (the )?input array|Sizes of tensors must match|stack expects each|same number of dim"
        r"|zero-dimensional .* concatenated|inhomogeneous shape|array element with a sequence",
    ),
    "duplicate_labels": ErrorKind(
        "Several rows have the same label here, and this step has room for one. Should they be "
        "combined first, and how?",
        r"Index contains duplicate entries|axis with duplicate labels",
    ),
    "reshape_size": ErrorKind(
        "A new shape must hold as many entries as the old one. Where do its sizes come from?",
        r"cannot reshape|is invalid for input of size|split_with_sizes|equal division",
    ),
    "missing_axis": ErrorKind(
        "This line uses an axis that the value does not have. Did an index or a reduction take one "
        "away, or is one row given where a matrix is expected?",
        r"AxisError|too many indices|Dimension out of range|invalid index (to scalar|of a 0-dim)"
        r"|Expected 2D array|dimensional array given|len\(\) of (unsized|a 0-d)|over a 0-d",
    ),
    "many_for_one": ErrorKind(
        "One number is needed here, and the value holds several. Should it be reduced first, or "
        "does it need a function that works on whole arrays?",
        r"can be converted to Python scalars|cannot be converted to Scalar"
        r"|convert an array of size 1|object too deep",
    ),
    "nothing_there": ErrorKind(
        "This line takes something from a collection that is empty on this input. Should it be "
        "empty here, and if so, what should your function do?",
        r"empty sequence|iterable argument is empty|zero-size array|from (an )?empty|with size 0"
        r"|at least one array|non-empty (list of Tensors|TensorList)|0 sample\(s\)",
    ),
    "index_out_of_range": ErrorKind(
        "An index here lies past the end: n items have the positions 0 to n - 1. Where does the "
        "index come from, and is it a position in this very array or list?",
        r"^IndexError.*(out of|out-of-)|kth.* out of bounds|index k out of range",
    ),
    "missing_key": ErrorKind(
        "This line looks up something that is not there. Can that happen on a valid input, and if "
        "so, what should your function do with it?",
        r"^KeyError|is not in list|not in (list|tuple)",
    ),
    "division_by_zero": ErrorKind(
        "The divisor here is 0 on this input. What does it count or measure, and what should "
        "happen when that is nothing?",
        r"^ZeroDivisionError",
    ),
    "value_out_of_range": ErrorKind(
        "A function on this line is given a value outside the range that it takes. Is the value "
        "on the scale that it expects, such as a share and not a count?",
        r"must be in the range|should be between 0 and 1|math domain error|do not sum to 1"
        r"|larger sample than|Sample larger than|must have no negative|expected a (pos|nonneg)",
    ),
    "wrong_dtype": ErrorKind(
        "The dtypes on this line do not go together. An array keeps the dtype that it was made "
        "with: which one holds integers or booleans, and which floats of what precision?",
        r"Cannot cast|can't be cast|same dtype|expected scalar type|Found dtype|infer output dtype"
        r"|cannot convert float (NaN|infinity) to int|Invalid value .* for dtype",
    ),
    "text_for_numbers": ErrorKind(
        "Text is used here where numbers are needed. Which value, or which column, holds words?",
        r"could not convert string|Could not convert .* to numeric|dtype '?str|dtype->object"
        r"|did not contain a loop",
    ),
    "not_fitted": _plain("The model is used before it has been fitted.", r"NotFittedError"),
    "none_used": ErrorKind(
        "A value here is None. That is what comes of a function with no `return`, of a method that "
        "works in place, such as `.sort()` or `.append()`, and of a `.grad` that was never filled.",
        r"NoneType",
    ),
    "method_not_called": ErrorKind(
        "A function or method is used here as if it were its result. Are the brackets that call "
        "it missing, or square?",
        r"'(builtin_function_or_method|method|function)'|not (builtin_function_or_)?method",
    ),
    "not_callable": ErrorKind(
        "Round brackets call what stands before them, and here that is no function. Is it an "
        "attribute, an index that needs square brackets, or a variable that hides a function?",
        r"object is not callable",
    ),
    "iterator_as_list": ErrorKind(
        "A generator, `zip` or `map` is not a list: it has no length and no positions, and gives "
        "its items once.",
        r"'(generator|zip|map|filter|dict_\w+|itertools\.\w+)'|not generator",
    ),
    "unpacking": ErrorKind(
        "The names on the left do not match the number of items on the right. What does that "
        "value hold, and how many of them?",
        r"values to unpack|cannot unpack",
    ),
    "unhashable": ErrorKind(
        "A list or an array is used here as a dict's key or a set's member, which must be "
        "something that cannot change. Did you mean one item of it, or all of it as one key?",
        r"unhashable type",
    ),
    "list_as_array": ErrorKind(
        "A Python list or tuple is used here as if it were an array. It has no arithmetic entry by "
        "entry, no shape and no methods such as `.mean()`.",
        r"(operand type|not supported between).*'(list|tuple)'|can't multiply sequence"
        r"|can only concatenate|must be Tensor, not (list|tuple)"
        r"|'(list|tuple)' object has no attribute '(shape|T|mean|sum|std|size|reshape|astype|arg)",
    ),
    "wrong_arguments": _plain(
        "A call on this line does not fit the function that it calls. Compare its arguments, in "
        "number, order and name, with that function's `def` line or its help.",
        r"required (positional |keyword-only )?argument|positional arguments? but"
        r"|unexpected keyword|multiple values for"
        r"|invalid combination of arguments|takes (no|exactly|at most) ",
    ),
    "missing_attribute": ErrorKind(
        "The value before the dot has nothing of that name. Is it the type that you take it for, "
        "and is the name spelled right?",
        r"^AttributeError",
    ),
    "changed_while_looping": _plain(
        "The loop changes the very collection that it goes through.", r"during iteration"
    ),
    "endless_recursion": ErrorKind(
        "A function calls itself without end. Did you mean to call another one?", r"^RecursionError"
    ),
    "failed_assertion": ErrorKind(
        "A check in your own code rejects this input, which is a valid one. Does the docstring "
        "promise what it asks for?"
    ),
    "wrong_type": ErrorKind(
        "A value on this line is not of the type that the operation needs. Which one is not what "
        "you took it for?",
        r"^TypeError",
    ),
    "error_on_a_line": ErrorKind(
        "This line cannot work with the values that it gets. Which is not what you meant it to be?"
    ),
}
