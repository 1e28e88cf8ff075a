"""A program's own types, and kernels as Python objects."""

import io
import pickle
from collections import namedtuple

import numba
import numpy as np
import pytest
from numba.core import errors, types


def test_a_programs_own_struct_is_an_argument_with_a_property(cuda):
    from numba.core.typing.templates import AttributeTemplate
    from numba.cuda import cudadecl, cudaimpl, extending

    class Box:
        width, height = 3.0, 0.5

    class BoxType(types.Type):
        pass

    box_type = BoxType("Box")
    extending.typeof_impl.register(Box)(lambda value, context: box_type)

    @extending.register_model(BoxType)
    class BoxModel(extending.models.StructModel):
        def __init__(self, manager, kind):
            super().__init__(manager, kind, [("width", types.float64), ("height", types.float64)])

    @cudadecl.register_attr
    class BoxAttributes(AttributeTemplate):
        key = BoxType

        def resolve_area(self, kind):
            return types.float64

    @cudaimpl.lower_attr(BoxType, "area")
    def area(context, builder, kind, box):
        return builder.fmul(builder.extract_value(box, 0), builder.extract_value(box, 1))

    def unpack(kind, value, **_):
        return (types.UniTuple(types.float64, 2), (value.width, value.height)) if kind == box_type else (kind, value)

    @cuda.jit(extensions=[namedtuple("Handler", "prepare_args")(unpack)])
    def measure(out, box):
        out[0] = box.area

    out = np.zeros(1)
    measure[1, 1](out, Box())
    assert out[0] == 1.5


def test_a_configured_kernel_survives_pickling(cuda):
    from numba.cuda import grid, threadIdx

    @cuda.jit("int64(int64)", device=True)
    def triple(x):
        return 3 * x

    @cuda.jit
    def fill(out):
        out[grid(1)] = triple(threadIdx.x)

    launch, out = pickle.loads(pickle.dumps(fill[2, 2])), np.zeros(4)
    launch(out)
    assert (launch.griddim, launch.blockdim, launch.stream, launch.sharedmem) == ((2, 1, 1), (2, 1, 1), 0, 0)
    assert out.tolist() == [0, 3, 0, 3]


def test_a_ufunc_survives_pickling(cuda):
    halve = cuda.vectorizers.CUDAVectorize(lambda x: x / 2)
    halve.add("float64(float64)")
    assert pickle.loads(pickle.dumps(halve))(np.array([3.0])).tolist() == [1.5]


def test_inspect_types_shows_a_promotion(cuda):
    @cuda.jit("void(float32[:])")
    def halve(a):
        half = a[0] * 0.5
        a[0] = half

    halve.inspect_types(listing := io.StringIO())
    assert any("half = " in line and line.endswith(":: float64") for line in listing.getvalue().splitlines())


def test_a_device_function_compiles_on_request(cuda):
    negate = cuda.jit(device=True)(lambda x: -x)
    compiled = negate.compile_device((types.float32,))
    assert compiled.signature.return_type == types.float32
    assert compiled.fndesc.mangled_name in negate.inspect_llvm((types.float32,))


def test_a_print_format_lies_in_constant_memory(cuda):
    assert cuda.jit("void(float64)")(lambda x: print(x, x)).get_const_mem_size() == len(b"%f %f\n\0")


def test_a_caught_error_keeps_numbas_cause(cuda):
    fixed = numba.njit("int64()")(lambda: 1)
    with pytest.raises(errors.TypingError, match=r"'fixed': .*using cpu function on device") as raised:
        cuda.jit("void()")(lambda: print(fixed()))
    assert "Drop the signature" in raised.value.problem.advice
    with pytest.raises(errors.TypingError, match="RequireLiteralValue"):
        cuda.jit("void(int64)")(lambda n: print(cuda.grid(n)))


def test_numba_cudas_other_spellings_import(cuda):
    from numba.cuda.core.errors import NumbaPerformanceWarning
    from numba.cuda.types import float32

    assert (NumbaPerformanceWarning, float32) == (errors.NumbaPerformanceWarning, numba.float32)
    assert isinstance(cuda.device_array(1), cuda.devicearray.DeviceNDArray)
    with pytest.raises(AttributeError, match="gputui lacks the context's create_module_ptx"):
        cuda.current_context().create_module_ptx("")
