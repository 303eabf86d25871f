"""What a cell's code says of the cell: that it has a slider, or calls a check."""

import ast

from publish.model.outline import Directive


def slider_in(cell: Directive) -> str | None:
    """The name of the function that the cell decorates with `@slider(…)`."""
    if "slider" not in cell.body:
        return None
    for node in ast.parse(cell.body).body:
        match node:
            case ast.FunctionDef(decorator_list=[ast.Call(ast.Name("slider"))]):
                return node.name
    return None
