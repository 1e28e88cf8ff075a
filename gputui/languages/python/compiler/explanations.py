"""Plain words for the errors that Numba reports about kernels."""

import re

_CHECK_TYPES = "Check the types of the values on this line."
_NO_ALLOCATION = (
    "This line needs to allocate memory, which a kernel cannot do.",
    "Work on one element at a time; for scratch space use cuda.local.array(size, dtype), or pass an array in.",
)
NO_CONTAINERS = (
    "A kernel cannot use lists, sets or dictionaries.",
    "Use a tuple, a NumPy array, or cuda.local.array(size, dtype).",
)
_OPERATORS = {
    "add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**", "matmul": "@",
    "and_": "&", "or_": "|", "xor": "^", "lshift": "<<", "rshift": ">>", "invert": "~", "neg": "-",
    "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!=", "contains": "in",
}  # fmt: skip

_RULES = [
    (
        r"maximum recursion depth exceeded",
        "These calls nest too deeply to compile.",
        "Use a loop or fewer layers. A recursive function must keep its argument types, and cannot be inlined.",
    ),
    (
        r"runaway recursion",
        "This function calls itself on every path, so it would never return.",
        "Add a case that returns without calling it.",
    ),
    (
        r">>> (?:static_)?getitem\(type\(CUDADispatcher\((\w+)",
        "A kernel cannot launch `{0}`: only the host launches kernels.",
        "Launch it from the host, or make it a device function and call it without [blocks, threads].",
    ),
    (
        r">>> \w+\([^\n]*\bDim3\b",
        "threadIdx, blockIdx, blockDim and gridDim each hold three numbers, and this line needs one.",
        "Add .x, .y or .z, as in cuda.blockDim.x.",
    ),
    (
        r"Invalid use of getiter with parameters \(((?:u?int|float)\d+|Literal\[int.*)\)",
        "A for loop cannot run over a single {0}.",
        "Write `for i in range(n)`.",
    ),
    (
        r"tuple index out of range",
        "This index is past the end of its tuple.",
        "An array's shape has one entry for each dimension: check the array that the launch passes.",
    ),
    (
        r"NameError: name '(threadIdx|blockIdx|blockDim|gridDim|syncthreads)' is not defined",
        "NameError: name '{0}' is not defined.",
        "In Python it is cuda.{0}.",
    ),
    (
        r"\A(?!(?s:.*)(?:>>>|During: lowering))(?s:.*)Only accept returning of array passed into",
        "A device function can return an array only if it is one of its arguments.",
        "Take the slice in the caller and pass it in, or return the elements as a tuple.",
    ),
    (
        r">>> (?:str|repr|format)\(|>>> mod\((?:unicode_type|Literal\[str)",
        "A kernel cannot format strings.",
        'Separate the items with commas: print("i is", i).',
    ),
    (
        r">>> npy_(max|min)\(",
        "Numba has no GPU version of an array's `{0}` method, or of `np.{0}`.",
        "Write {0}(array) for one dimension, or a loop.",
    ),
    (
        r"yield in a closure",
        "A kernel cannot use a generator expression.",
        "Write a for loop.",
    ),
    (r"NRT required but not enabled|Only accept returning of array passed into|'_allocate'", *_NO_ALLOCATION),
    (r"(?:>>> \w+\(|of type |imprecise type: )(?:list\(|reflected list|DictType|set\()", *NO_CONTAINERS),
    (
        r"imprecise type: array\(pyobject",
        "An array in a kernel cannot hold Python objects.",
        "Give it a number type, such as float32.",
    ),
    (
        r"required for linear algebra|>>> (?:dot|matmul)\(",
        "A kernel cannot call NumPy's linear algebra.",
        "Write the loop over the elements yourself.",
    ),
    (
        r"module '([\w.]+)' has no attribute '(\w+)'",
        "`{0}.{1}` does not exist.",
        "Check its spelling.",
    ),
    (
        r"Cannot bind 'args.*? to signature '(.*?)' due to .TypeError: (.*?).\.?\n",
        "This call does not fit the parameters {0}: {1}.",
        "Compare it with the function's definition.",
    ),
    (
        r"<function (?!<)([\w.]+)>.*\n(?s:.*?)TypingError: (missing a required argument.*|too many positional.*)",
        "This call does not fit cuda.{0}: {1}.",
        "Check its arguments.",
    ),
    (
        r"NameError: name '(\w+)' is not defined",
        "NameError: name '{0}' is not defined.",
        "Check its spelling, and that it is imported or assigned before the kernel is first launched.",
    ),
    (
        r"Untyped global name '(\w+)':.*<class 'function'>",
        "`{0}` is an ordinary Python function, which a kernel cannot call.",
        "Decorate it with @cuda.jit(device=True).",
    ),
    (
        r"Untyped global name '(\w+)':.*<class '(?:builtin_function_or_method|type)'>",
        "`{0}` is not available inside a kernel.",
        "Use it on the host and pass the result in.",
    ),
    (
        r"Untyped global name '(\w+)':.*<class '(?:[\w.]+\.)?(\w+)'>",
        "`{0}` is a {1}, which a kernel cannot use.",
        "A kernel can read global numbers, tuples and NumPy arrays. Pass anything else as an array argument.",
    ),
    (
        r"Variable '(\w+)[^']*' is not defined|Undefined variable '(\w+)",
        "`{0}` is used before it has a value.",
        "Assign it on every path that reaches this line.",
    ),
    (
        r"No conversion from (.+?) to none for",
        "A kernel cannot return a value, and this returns {0}.",
        "Write the result into an array argument, or mark a helper with @cuda.jit(device=True).",
    ),
    (r"No conversion from (.+?) to (.+?) for", "{0} cannot be converted to {1}.", _CHECK_TYPES),
    (
        r"Cannot unify (.+?) and (.+?) for '([^.']+)",
        "`{2}` holds {0} in one place and {1} in another.",
        "A variable in a kernel has one type. Use a second name, or convert one of the values.",
    ),
    (
        r"Can't unify return type",
        "This function returns values of different types.",
        "Make every return statement give the same type.",
    ),
    (
        r"Use of unsupported NumPy function 'numpy\.(\w+)'",
        "`np.{0}` is not available inside a kernel.",
        "Use the math module on single numbers, or write the loop yourself.",
    ),
    (
        r"Unknown attribute '(\w+)' of type Module\(<module '([\w.]+)'",
        "`{1}.{0}` is not available inside a kernel.",
        "Check its spelling. If it is a host function, call it before the launch and pass the result in.",
    ),
    (r"Unknown attribute '(\w+)' of type (.+)", "{1} has no attribute `{0}` inside a kernel.", _CHECK_TYPES),
    (
        r"Cannot modify readonly array|>>> setitem\(readonly ",
        "This array is read-only: a global or constant array is frozen when the kernel is compiled.",
        "Copy it with cuda.to_device and pass it as an argument.",
    ),
    (
        r">>> [gs]etitem\((array\(.*?\)), [^\n]*?float\d+[^\n]*\)\n(?s:.*)[Uu]nsupported array",
        "An array index must be an integer, and this one is a float.",
        "Divide with // rather than /, or convert with int(...). Mixing signed and unsigned 64-bit also gives a float.",
    ),
    (
        r"cannot index (array\(.*?\)) with (\d+) indices",
        "{0} is given {1} indices.",
        "Give one index for each dimension of the array.",
    ),
    (
        r">>> (?:static_)?[gs]etitem\(((?:u?int|float|complex|bool)\d*),",
        "This indexes a single {0}, not an array.",
        "Check the number of indices, and the order of the kernel's arguments.",
    ),
    (
        r">>> setitem\((array\(.*?\)), (.+)\)\n",
        "This index and value ({1}) do not fit {0}.",
        "Give one integer for each dimension, and store a single number.",
    ),
    (
        r"failed to unpack (.+)|wrong tuple length for",
        "The number of names on the left does not match the value on the right.",
        "cuda.grid(1) gives one number, cuda.grid(2) a pair and cuda.grid(3) three.",
    ),
    (
        r"opcode \((\w+)\)",
        "This line uses Python syntax that a kernel does not support ({0}).",
        "Keep to arithmetic, indexing, if, for, while and calls.",
    ),
    (r"Invalid use of (?!type\(|Function)(.+?) with parameters", "{0} is not a function.", "Index with [ ], not ( )."),
    (
        r"Invalid use of type\(CUDADispatcher\((\w+) at .*? with parameters \((.*)\)",
        "`{0}` has no signature that takes ({1}).",
        "Compare the call with the signature in its decorator.",
    ),
]


def explain(text: str) -> tuple[str, str]:
    """The cause of an error that Numba describes by `text`, and what to do next."""
    for pattern, cause, advice in _RULES:
        if match := re.search(pattern, text):
            groups = [_plain(group) for group in match.groups() if group]
            return re.sub(r"^a ", "A ", cause.format(*groups)), advice.format(*groups)
    if call := re.search(r">>> (\S+?)\((.*)\)\n", text):
        name = _OPERATORS.get(call[1]) or _OPERATORS.get(call[1].removeprefix("i")) or call[1]
        return f"`{name}` cannot be used with ({_plain(call[2])}) inside a kernel.", _CHECK_TYPES
    lines = (line.strip() for line in text.splitlines())
    headline = next((line for line in lines if line and not line.startswith("Failed in ")), "Numba refused this line")
    return _plain(headline).rstrip(".:") + ".", "Rewrite this line with what Numba supports in kernels."


def _plain(kinds: str) -> str:
    """Numba's spelling of types, without what a student has no use for."""
    kinds = re.sub(r"Literal\[(int|bool)\]\(.*?\)", r"\1", kinds)
    kinds = re.sub(r"Function\(<function ([\w.]+)>\)", r"cuda.\1 without its parentheses", kinds)
    kinds = re.sub(r"Literal\[str\]\(.*?\)|unicode_type", "str", kinds)
    return re.sub(r"array\((\w+), (\d+)d, [ACF]\)", r"a \2-D \1 array", kinds)
