"""ONNX's data types."""

import numpy as np
import onnx

from .._importing.data_types import DType


def numpy_type(onnx_type: int) -> DType:
    try:
        return np.dtype(onnx.helper.tensor_dtype_to_np_dtype(onnx_type))
    except KeyError:
        raise TypeError(f"{onnx_type} is not an ONNX data type") from None
