"""The parameters as sympy symbols. `beta[t]` is the score of place t."""

import sympy

n, m, k, r, t = sympy.symbols("n m k r t", integer=True, positive=True)
p, alpha, error, nu1, nu2 = sympy.symbols("p alpha error nu1 nu2", positive=True)
delta, gamma, theta = sympy.symbols("delta gamma theta", nonnegative=True)
tolerance = sympy.Symbol("tolerance", integer=True, nonnegative=True)
beta = sympy.IndexedBase("beta", real=True)

# The paper writes h for the tolerance too, beside its function h(n, m).
LATEX_NAMES = {tolerance: r"h_{\mathrm{tol}}", error: r"\varepsilon"}
