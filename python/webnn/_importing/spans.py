"""Evenly spaced positions along an axis, which may be open."""

from typing import NamedTuple

from .dimensions import (
    LONGEST_AXIS,
    Size,
    ceil_quotient,
    choose,
    greatest,
    is_always_less,
    is_fixed,
    least,
    lesser,
)


class Span(NamedTuple):
    """As Python's range. Open ends must be in the order of the step, or a call fails."""

    start: Size
    stop: Size
    step: int = 1

    @classmethod
    def within(cls, size: Size, start: Size, stop: Size, step: int) -> Span:
        """Negative ends count from the end of an axis, and both are then clamped to it."""

        def placed(index: Size) -> Size:
            # Counting with one minimum from both ends lets the parts of an axis add up to it.
            if isinstance(index, int) and abs(index) > LONGEST_AXIS:
                return size if index > 0 else 0
            from_end = lesser(index, 0)
            if from_end == 0:
                return least(index, size)
            from_start = 0 if is_always_less(index, 1) else least(index, size)
            return choose(from_end, size - least(-index, size), from_start)

        first, last = placed(start), placed(stop)
        if step > 0:
            return cls(first, last if first == 0 or last == size else greatest(last, first), step)
        first = least(first, size - 1)
        # Going backwards, the end may lie before the first element.
        return cls(first, least(last - lesser(stop, -size), first), step)

    @property
    def length(self) -> Size:
        distance = self.stop - self.start if self.step > 0 else self.start - self.stop
        count = ceil_quotient(distance, abs(self.step)) if abs(self.step) != 1 else distance
        return max(count, 0) if isinstance(count, int) else count

    def window(self) -> tuple[Size, Size, int]:
        """The start, size and stride of WebNN's slice, which goes forwards."""
        length, stride = self.length, abs(self.step)
        if self.step > 0 and not is_fixed([length]):
            return self.start, self.stop - self.start, stride
        size = length if stride == 1 else greatest((length - 1) * stride + 1, 0)
        start = self.start if self.step > 0 else self.start + 1 - size
        return start, size, 1 if length == 1 else stride
