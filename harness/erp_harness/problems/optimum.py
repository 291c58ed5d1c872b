"""Proves the optimum of a CP-SAT model, with the same solution on every machine."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from erp_harness.core.errors import BadInput

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar


@dataclass(frozen=True)
class Optimum:
    """The lowest cost of a model, and one solution that has it. `solve` makes it."""

    cost: float
    unit: float
    values: Sequence[int] = field(repr=False)

    def value(self, variable: "IntVar") -> int:
        """Return a variable's value in the solution, from which to write the reference's steps."""
        index = variable.index
        return self.values[index] if index >= 0 else 1 - self.values[-index - 1]


def solve(model: "CpModel", *, unit: float = 1, effort: float = 60) -> Optimum:
    """Minimize a model, or raise `BadInput` if its optimum cannot be proved.

    `unit` is what 1 of the objective is worth, such as 0.01 for cents. `effort` limits CP-SAT's
    deterministic time, which is about seconds but does not depend on the machine.
    """
    from ortools.sat.python import cp_model

    if mistake := model.validate():
        raise BadInput(f"The model is invalid: {mistake}")
    objective = model.proto.objective
    if not objective.vars or objective.scaling_factor < 0 or not 0 < unit < math.inf:
        raise BadInput(
            "The model must minimize a cost with whole coefficients, in a positive `unit`. Count "
            "money in cents, and negate what is to be maximized."
        )
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.random_seed = 0
    solver.parameters.max_deterministic_time = effort
    solver.parameters.absolute_gap_limit = 0
    status = solver.solve(model)
    if status == cp_model.INFEASIBLE:
        raise BadInput("The model has no feasible plan. Loosen a constraint.")
    if status != cp_model.OPTIMAL:
        raise BadInput(
            f"No optimum was proved within an effort of {effort:g}. Make the problem smaller, or "
            "raise `effort`."
        )
    cost = round(solver.objective_value * unit, 9)
    return Optimum(cost, unit, tuple(solver.response_proto.solution))
