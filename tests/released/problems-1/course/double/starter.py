def solve(a):
    pass
