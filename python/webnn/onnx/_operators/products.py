"""Matrix products."""

from collections.abc import Sequence

from ..._importing.dimensions import Size, broadcast, product
from ..._importing.formulas import matrix_product
from ..._importing.tensor import Tensor
from .._registry import Node, converts, require


@converts("MatMul")
def matmul(node: Node, a: Tensor, b: Tensor) -> Tensor:
    return matrix_product(a, b)


@converts("Gemm")
def gemm(
    node: Node,
    a: Tensor,
    b: Tensor,
    c: Tensor | None = None,
    *,
    alpha: float = 1.0,
    beta: float = 1.0,
    trans_a: int = 0,
    trans_b: int = 0,
) -> Tensor:
    c = c if beta else None
    if a.rank == b.rank == 2 and a.is_float and not (a.is_empty or b.is_empty):
        transposes = {"a_transpose": bool(trans_a), "b_transpose": bool(trans_b)}
        return a.apply("gemm", b, c=c, alpha=alpha, beta=beta, **transposes)
    require(a.is_float or alpha % 1 == beta % 1 == 0, "integers cannot be scaled by fractions")
    y = matrix_product(a, b, bool(trans_a), bool(trans_b))
    return y.scaled(alpha).plus(c and c.scaled(beta))


class _Term:
    """An operand of Einsum, with a letter for each axis."""

    def __init__(self, tensor: Tensor, letters: Sequence[str]) -> None:
        self.tensor = tensor
        self.letters = list(letters)

    @property
    def sizes(self) -> dict[str, Size]:
        return dict(zip(self.letters, self.tensor.shape, strict=True))

    def arranged(self, *groups: Sequence[str]) -> Tensor:
        """With one axis for each group of letters."""
        order = [self.letters.index(letter) for group in groups for letter in group]
        shape = [product(self.sizes[letter] for letter in group) for group in groups]
        return self.tensor.transpose(*order).reshape(shape)

    def diagonal(self) -> _Term:
        """With each repeated letter once."""
        distinct = list(dict.fromkeys(self.letters))
        if distinct == self.letters:
            return self
        shape = [self.sizes[letter] for letter in self.letters]
        places = self.tensor.emitter.constant(0, "int32")
        for axis, letter in enumerate(self.letters):
            along = self.tensor.emitter.positions(shape[axis]) * product(shape[axis + 1 :])
            places = places + along.along(distinct.index(letter), len(distinct))
        return _Term(self.tensor.reshape(shape).reshape([-1]).gather(places), distinct)

    def summed(self, needed: set[str]) -> _Term:
        axes = [axis for axis, letter in enumerate(self.letters) if letter not in needed]
        tensor = self.tensor.reduce("sum", axes, keep=False) if axes else self.tensor
        return _Term(tensor, [letter for letter in self.letters if letter in needed])

    def broadcast(self, sizes: dict[str, Size]) -> _Term:
        return _Term(self.tensor.expand([sizes[letter] for letter in self.letters]), self.letters)


def _contract(a: _Term, b: _Term, needed: set[str]) -> _Term:
    a, b = a.summed(needed | set(b.letters)), b.summed(needed | set(a.letters))
    shared = [letter for letter in a.letters if letter in b.letters]
    common = broadcast(*([term.sizes[each] for each in shared] for term in (a, b)))
    sizes = a.sizes | b.sizes | dict(zip(shared, common, strict=True))
    batch = [letter for letter in shared if letter in needed]
    inner = [letter for letter in shared if letter not in needed]
    rows, columns = ([each for each in term.letters if each not in shared] for term in (a, b))
    left = a.broadcast(sizes).arranged(batch, rows, inner)
    right = b.broadcast(sizes).arranged(batch, inner, columns)
    letters = batch + rows + columns
    return _Term(matrix_product(left, right).reshape(sizes[letter] for letter in letters), letters)


def _letters(subscripts: str, rank: int) -> list[str]:
    """The axes under an ellipsis are named by their distance from its end."""
    head, ellipsis, tail = subscripts.partition("...")
    hidden = rank - len(head) - len(tail) if ellipsis else 0
    return [*head, *map(str, range(hidden, 0, -1)), *tail]


@converts("Einsum")
def einsum(node: Node, *operands: Tensor, equation: str) -> Tensor:
    left, arrow, right = equation.replace(" ", "").partition("->")
    terms = [
        _Term(operand, _letters(subscripts, operand.rank)).diagonal()
        for operand, subscripts in zip(operands, left.split(","), strict=True)
    ]
    if not arrow:
        once = sorted(letter for letter in left if letter.isalpha() and left.count(letter) == 1)
        right = "..." + "".join(once)
    hidden = {letter for term in terms for letter in term.letters if letter.isdigit()}
    output = _letters(right, len(right.replace("...", "")) + len(hidden))
    result = terms.pop(0)
    while terms:
        term = terms.pop(0)
        result = _contract(result, term, set(output).union(*(t.letters for t in terms)))
    return result.summed(set(output)).arranged(*([letter] for letter in output))
