"""A running sum in vector registers. As a plain loop it is the one step that the compiler cannot vectorise."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

LANES = 16


def _running_sum(typing: Any, source: Any, target: Any, count: Any) -> Any:
    """target[i] = source[0] + … + source[i], wrapping around. It rounds the count up to LANES: leave room."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(context.get_value_type(source.dtype), LANES)
        zero = ir.Constant(vector, None)
        reader, writer = (
            builder.bitcast(context.make_array(kind)(context, builder, array).data, vector.as_pointer())
            for kind, array in zip((source, target), arguments, strict=False)
        )

        def shuffled(values: Any, lanes: list[int]) -> Any:
            """Lane number LANES stands for zero."""
            return builder.shuffle_vector(values, zero, ir.Constant(ir.VectorType(ir.IntType(32), LANES), lanes))

        carry = cgutils.alloca_once_value(builder, zero)
        blocks = builder.udiv(builder.add(arguments[2], arguments[2].type(LANES - 1)), arguments[2].type(LANES))
        with cgutils.for_range(builder, blocks) as loop:
            sums = builder.load(builder.gep(reader, [loop.index]), align=1)
            for shift in (1, 2, 4, 8):
                sums = builder.add(sums, shuffled(sums, [LANES] * shift + list(range(LANES - shift))))
            earlier = builder.load(carry)
            builder.store(builder.add(sums, earlier), builder.gep(writer, [loop.index]), align=1)
            builder.store(builder.add(earlier, shuffled(sums, [LANES - 1] * LANES)), carry)

    return types.void(source, target, count), generate


running_sum: Any = intrinsic(_running_sum)
