"""onnx_peer.py MODEL.tflite WIDTH HEIGHT [IN.f32 OUT.f32]: runs the person model in ONNX Runtime on one
thread, operator for operator as the file has it. It takes rows of RGB and gives probabilities. With no files,
it prints the milliseconds of one run."""

import sys
import timeit
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src/vision"))
import tflite  # noqa: E402

PLAIN = {"ADD": "Add", "MUL": "Mul", "RELU": "Relu", "LOGISTIC": "Sigmoid", "HARD_SWISH": "HardSwish"}


def session_of(path: str, width: int, height: int) -> Any:
    tensors, operators = tflite.read(Path(path).read_bytes())
    constants = [numpy_helper.from_array(np.array([1, 1, 2, 2], np.float32), "twice")]

    def constant(index: int, axes: tuple[int, ...]) -> str:
        values = np.array(tensors[index].values, np.float32).reshape(tensors[index].shape)
        constants.append(numpy_helper.from_array(values.transpose(axes), f"weights{index}"))
        return f"weights{index}"

    nodes = []
    for operator in operators:
        inputs, output = [str(each) for each in operator.inputs], [str(operator.output)]
        if operator.name in PLAIN:
            nodes.append(helper.make_node(PLAIN[operator.name], inputs, output))
        elif operator.name == "MEAN":
            nodes.append(helper.make_node("GlobalAveragePool", inputs[:1], output))
        elif operator.name == "RESIZE_BILINEAR":
            nodes.append(helper.make_node("Resize", [inputs[0], "", "twice"], output, mode="linear"))
        else:
            is_plain = operator.name == "CONV_2D"
            inputs[1:] = [constant(operator.inputs[1], (0, 3, 1, 2) if is_plain else (3, 0, 1, 2)),
                          constant(operator.inputs[2], (0,))]
            if operator.name == "CUSTOM":
                nodes.append(helper.make_node("ConvTranspose", inputs, output, strides=[2, 2]))
                continue
            nodes.append(helper.make_node("Conv", inputs, output, strides=[operator.stride] * 2,
                                          group=1 if is_plain else tensors[operator.output].shape[-1],
                                          auto_pad="SAME_UPPER"))
    ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, channels, height, width])]
            for name, channels in (("0", 3), (str(operators[-1].output), 1))]
    graph = helper.make_graph(nodes, "person", ends[0], ends[1], constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 14)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def main() -> None:
    width, height = int(sys.argv[2]), int(sys.argv[3])
    session = session_of(sys.argv[1], width, height)
    if len(sys.argv) > 4:
        picture = np.fromfile(sys.argv[4], np.float32).reshape(1, height, width, 3).transpose(0, 3, 1, 2)
        session.run(None, {"0": picture})[0].tofile(sys.argv[5])
        return
    feed = {"0": np.random.default_rng(1).random((1, 3, height, width), np.float32)}
    print(10 * min(timeit.repeat(lambda: session.run(None, feed), number=100, repeat=10)))


if __name__ == "__main__":
    main()
