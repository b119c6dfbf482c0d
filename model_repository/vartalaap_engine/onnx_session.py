"""How ONNX Runtime is set up for the networks."""

import onnxruntime


def open_session(graph: str, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # The networks take turns on the same cores, so idle threads must not spin on them.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # A plan is kept for every shape ever seen, and lengths vary without end.
    options.enable_mem_pattern = False
    # That fused kernel takes three times as long as its two parts.
    return onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers={"SkipLayerNormFusion"}
    )
