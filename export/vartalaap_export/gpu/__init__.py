"""The networks on a GPU: in half precision, as CUDA graphs under torch or as TensorRT engines."""
