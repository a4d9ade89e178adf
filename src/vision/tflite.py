"""Reads the tensors and operators of a TensorFlow Lite model. Fields go by their numbers in its schema."""

import struct
from dataclasses import dataclass
from typing import Any

from flatbuffers import number_types
from flatbuffers.table import Table

NAMES = {0: "ADD", 3: "CONV_2D", 4: "DEPTHWISE_CONV_2D", 6: "DEQUANTIZE", 14: "LOGISTIC", 18: "MUL",
         19: "RELU", 23: "RESIZE_BILINEAR", 32: "CUSTOM", 40: "MEAN", 117: "HARD_SWISH"}


@dataclass
class Tensor:
    shape: tuple[int, ...]
    values: tuple[float, ...]


@dataclass
class Operator:
    name: str
    inputs: tuple[int, ...]
    output: int
    stride: int


def read(data: bytes) -> tuple[list[Tensor], list[Operator]]:
    """Weights, which are stored as float16, come as the tensors that the operators read."""

    def field(table: Any, number: int) -> int:
        return int(table.Offset(4 + 2 * number))

    def scalar(table: Any, number: int, flags: Any = number_types.Int32Flags) -> int:
        return int(table.GetSlot(4 + 2 * number, 0, flags))

    def tables(table: Any, number: int) -> list[Any]:
        at = field(table, number)
        return [Table(data, table.Indirect(table.Vector(at) + 4 * i)) for i in range(table.VectorLen(at))]

    def vector(table: Any, number: int, code: str, stored_as: int = 1) -> tuple[Any, ...]:
        at = field(table, number)
        if not at:
            return ()
        return struct.unpack_from(f"<{table.VectorLen(at) // stored_as}{code}", data, table.Vector(at))

    model = Table(data, int.from_bytes(data[:4], "little"))
    codes = [max(scalar(code, 0, number_types.Int8Flags), scalar(code, 3)) for code in tables(model, 1)]
    graph = tables(model, 2)[0]
    buffers = tables(model, 4)
    tensors = [Tensor(vector(each, 0, "i"), vector(buffers[scalar(each, 2)], 0, "e", 2))
               for each in tables(graph, 0)]
    operators = []
    for each in tables(graph, 3):
        name = NAMES[codes[scalar(each, 0)]]
        inputs, (output,) = vector(each, 1, "i"), vector(each, 2, "i")
        if name == "DEQUANTIZE":
            tensors[output] = tensors[inputs[0]]
            continue
        stride = 1
        if name.endswith("CONV_2D"):
            stride = scalar(Table(data, each.Indirect(each.Pos + field(each, 4))), 1)
        operators.append(Operator(name, inputs, output, stride))
    return tensors, operators
