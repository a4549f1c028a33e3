# Generated from native/operators.toml by tools/generate.py. Do not edit.
"""The standard's enumerations."""

from typing import Literal

MLOperandDataType = Literal[
    "float32", "float16", "int32", "uint32", "int64", "uint64", "int8", "uint8", "int4", "uint4"
]
MLInputOperandLayout = Literal["nchw", "nhwc"]
MLConv2dFilterOperandLayout = Literal["oihw", "hwio", "ohwi", "ihwo"]
MLConvTranspose2dFilterOperandLayout = Literal["iohw", "hwoi", "ohwi"]
MLGruWeightLayout = Literal["zrn", "rzn"]
MLLstmWeightLayout = Literal["iofg", "ifgo"]
MLRecurrentNetworkActivation = Literal["relu", "sigmoid", "tanh"]
MLRecurrentNetworkDirection = Literal["forward", "backward", "both"]
MLPaddingMode = Literal["constant", "edge", "reflection"]
MLRoundingType = Literal["floor", "ceil"]
MLInterpolationMode = Literal["nearest-neighbor", "linear"]
