"""Turn a student's wrong answer into the code that adds it to a question's known mistakes."""

import ast
import json
import warnings

from autograder.gradebook.outline import Outline

PLACEHOLDER = "Say what this code seems to do. What should the student ask themselves?"
_USUAL_IMPORTS = "import math\nimport numpy as np\nimport pandas as pd\n"
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def as_known_mistake(outline: Outline, question: str, code: str, name: str, feedback: str) -> str:
    """Return `code` as the known mistake `name`, or "" if it does not plainly define the answer."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of odd escapes in a student's strings
            module = ast.parse(code)
        ast.unparse(module)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
    answers = [n for n in module.body if isinstance(n, _DEFINITIONS) and n.name == question]
    if not answers:
        return ""
    answer = answers[-1]
    answer.name = name
    answer.body = answer.body[bool(ast.get_docstring(answer)) :] or answer.body
    used = set()
    for node in ast.walk(module):
        if isinstance(node, ast.Name):
            node.id = name if node.id == question else node.id  # it may call itself
            used.add(node.id)
    message = json.dumps(feedback or PLACEHOLDER, ensure_ascii=False)
    decorated = f"@question.wrong({message})\n{ast.unparse(answer)}"
    own = [node for node in module.body if node not in answers]
    reference = ast.parse(_USUAL_IMPORTS + outline.references.get(question, "")).body
    imports = {ast.unparse(node): None for node in [*reference, *own] if _imports(node) & used}
    called = [other for other in outline.questions if other in used]
    notes = [f"# Also import `{other}` from solutions/{outline.unit}." for other in called]
    rest = [ast.unparse(node) for node in own if not _imports(node)]
    return "\n\n\n".join(filter(None, ["\n".join([*imports, *notes]), *rest, decorated]))


def _imports(node: ast.stmt) -> set[str]:
    aliases = node.names if isinstance(node, ast.Import | ast.ImportFrom) else []
    return {(alias.asname or alias.name).split(".")[0] for alias in aliases}
