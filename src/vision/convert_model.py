"""convert_model.py MODEL.tflite OUT.bin OUT.inc: writes the model in the form that network.hpp gives, and the
same bytes as a C++ list. The build has checked the model's hash, so only its patterns are handled."""

import struct
import sys
from dataclasses import dataclass
from pathlib import Path

import tflite

CONVOLUTION, DEPTHWISE, MEAN, SCALE, ENLARGE = range(5)
ACTIVATIONS = {"RELU": 1, "HARD_SWISH": 2, "LOGISTIC": 3}


@dataclass
class Step:
    kind: int
    input: int
    channels: int
    added: int = 0
    gate: int = 0
    kernel: int = 1
    stride: int = 1
    activation: int = 0
    weights: tuple[float, ...] = ()


def outputs_last(weights: tuple[float, ...], outputs: int) -> tuple[float, ...]:
    each = len(weights) // outputs
    return tuple(weights[output * each + i] for i in range(each) for output in range(outputs))


def fuse(tensors: list[tflite.Tensor], operators: list[tflite.Operator]) -> list[Step]:
    """Activations and sums join the steps before them. A 1x1 convolution changes places with the enlargement
    before it, which gives the same for a quarter of the work."""
    steps: list[Step] = []
    result_of = {0: 0}
    enlarged: set[int] = set()
    sums: dict[int, list[int]] = {}
    # A sum that is only averaged need never be stored.
    stored = {each for operator in operators if operator.name != "MEAN" for each in operator.inputs}
    # The last one is the logistic function of the result.
    for operator in operators[:-1]:
        name, inputs, output = operator.name, operator.inputs, operator.output
        first = result_of.get(inputs[0], 0)
        channels = tensors[output].shape[-1]
        if name in ACTIVATIONS:
            steps[first - 1].activation = ACTIVATIONS[name]
            result_of[output] = first
        elif name == "RESIZE_BILINEAR":
            enlarged.add(output)
            result_of[output] = first
        elif name == "ADD":
            earlier, later = sums[output] = sorted(result_of[each] for each in inputs)
            if output in stored:
                steps[later - 1].added = earlier
                result_of[output] = later
        else:
            if name == "MEAN":
                terms = [first, 0] if inputs[0] in result_of else sums[inputs[0]]
                steps.append(Step(MEAN, terms[0], channels, added=terms[1]))
            elif name == "MUL":
                steps.append(Step(SCALE, first, channels, gate=result_of[inputs[1]]))
            else:
                steps.append(convolution(operator, first, tensors))
            if inputs[0] in enlarged:
                steps.append(Step(ENLARGE, len(steps), channels))
            result_of[output] = len(steps)
    return steps


def convolution(operator: tflite.Operator, source: int, tensors: list[tflite.Tensor]) -> Step:
    weights, biases = (tensors[each] for each in operator.inputs[1:])
    if operator.name == "CUSTOM":
        # A transposed convolution, 2x2 at stride 2, is four 1x1 convolutions.
        return Step(CONVOLUTION, source, 4, weights=biases.values * 4 + outputs_last(weights.values, 4))
    channels = len(biases.values)
    is_depthwise = operator.name == "DEPTHWISE_CONV_2D"
    ordered = weights.values if is_depthwise else outputs_last(weights.values, channels)
    return Step(DEPTHWISE if is_depthwise else CONVOLUTION, source, channels, kernel=weights.shape[1],
                stride=operator.stride, weights=biases.values + ordered)


def main() -> None:
    model, binary, listing = map(Path, sys.argv[1:])
    steps = fuse(*tflite.read(model.read_bytes()))
    data = bytes([len(steps)])
    for step in steps:
        data += bytes([step.kind, step.input, step.added, step.gate, step.channels, step.kernel, step.stride,
                       step.activation])
        data += struct.pack(f"<{len(step.weights)}e", *step.weights)
    binary.write_bytes(data)
    listing.write_text(",".join(map(str, data)) + "\n")


if __name__ == "__main__":
    main()
