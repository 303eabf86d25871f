"""Give products and powers of integers the values that they have in a notebook.

NumPy's default integer has 32 bits in a browser, so `n**2` would overflow, silently, at
n = 46341. Widening every integer would not do, since NumPy refuses wide counts there.
"""

import ast
import operator
from typing import Any

import numpy as np

NAME = "__widely__"
OPERATORS = {
    ast.Mult: "mul",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
    ast.LShift: "lshift",
}
ARRAYS = np.ndarray, np.generic
SMALL = 2**24  # such numbers are narrowed again, since a sum of a hundred still fits


def widely(operation: str, left: Any, right: Any) -> Any:
    narrow = [isinstance(x, ARRAYS) and x.dtype == np.intp for x in (left, right)]
    if not any(narrow):
        return getattr(operator, operation)(left, right)
    wide = [x.astype(np.int64) if n else x for x, n in zip((left, right), narrow)]
    result = getattr(operator, operation)(*wide)
    if not isinstance(result, ARRAYS):  # such as a list, repeated
        return result
    small = result.dtype == np.int64 and np.all(np.abs(result) < SMALL)
    return result.astype(np.intp) if small else result


class _Widen(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if type(node.op) not in OPERATORS:
            return node
        operands = [ast.Constant(OPERATORS[type(node.op)]), node.left, node.right]
        return ast.copy_location(
            ast.Call(ast.Name(NAME, ast.Load()), operands, []), node
        )


def parse(code: str, file: str) -> ast.Module:
    """The code, for a namespace in which `NAME` is `widely`."""
    return ast.fix_missing_locations(_Widen().visit(ast.parse(code, file)))
