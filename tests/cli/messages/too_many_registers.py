import numpy as np
from numba import cuda


# 44 doubles that live across a loop need at least 88 registers.
@cuda.jit
def hungry(a, rounds):
    row = a[cuda.threadIdx.x]
    v0 = row[0]
    v1 = row[1]
    v2 = row[2]
    v3 = row[3]
    v4 = row[4]
    v5 = row[5]
    v6 = row[6]
    v7 = row[7]
    v8 = row[8]
    v9 = row[9]
    v10 = row[10]
    v11 = row[11]
    v12 = row[12]
    v13 = row[13]
    v14 = row[14]
    v15 = row[15]
    v16 = row[16]
    v17 = row[17]
    v18 = row[18]
    v19 = row[19]
    v20 = row[20]
    v21 = row[21]
    v22 = row[22]
    v23 = row[23]
    v24 = row[24]
    v25 = row[25]
    v26 = row[26]
    v27 = row[27]
    v28 = row[28]
    v29 = row[29]
    v30 = row[30]
    v31 = row[31]
    v32 = row[32]
    v33 = row[33]
    v34 = row[34]
    v35 = row[35]
    v36 = row[36]
    v37 = row[37]
    v38 = row[38]
    v39 = row[39]
    v40 = row[40]
    v41 = row[41]
    v42 = row[42]
    v43 = row[43]
    for _ in range(rounds):
        v0 += v1
        v1 += v2
        v2 += v3
        v3 += v4
        v4 += v5
        v5 += v6
        v6 += v7
        v7 += v8
        v8 += v9
        v9 += v10
        v10 += v11
        v11 += v12
        v12 += v13
        v13 += v14
        v14 += v15
        v15 += v16
        v16 += v17
        v17 += v18
        v18 += v19
        v19 += v20
        v20 += v21
        v21 += v22
        v22 += v23
        v23 += v24
        v24 += v25
        v25 += v26
        v26 += v27
        v27 += v28
        v28 += v29
        v29 += v30
        v30 += v31
        v31 += v32
        v32 += v33
        v33 += v34
        v34 += v35
        v35 += v36
        v36 += v37
        v37 += v38
        v38 += v39
        v39 += v40
        v40 += v41
        v41 += v42
        v42 += v43
        v43 += v0
    row[0] = (
        v0
        + v1
        + v2
        + v3
        + v4
        + v5
        + v6
        + v7
        + v8
        + v9
        + v10
        + v11
        + v12
        + v13
        + v14
        + v15
        + v16
        + v17
        + v18
        + v19
        + v20
        + v21
        + v22
        + v23
        + v24
        + v25
        + v26
        + v27
        + v28
        + v29
        + v30
        + v31
        + v32
        + v33
        + v34
        + v35
        + v36
        + v37
        + v38
        + v39
        + v40
        + v41
        + v42
        + v43
    )


d = cuda.to_device(np.ones((1024, 44)))
hungry[1, 256](d, 2)
print(hungry.get_regs_per_thread(), hungry.get_max_threads_per_block())
hungry[1, 1024](d, 2)
