"""The parameters as sympy symbols. `beta[t]` is the score of place t."""

import sympy

n, m, k, r, t = sympy.symbols("n m k r t", integer=True, positive=True)
p, alpha, error, nu1, nu2 = sympy.symbols("p alpha error nu1 nu2", positive=True)
delta, gamma, theta = sympy.symbols("delta gamma theta", nonnegative=True)
tolerance = sympy.Symbol("tolerance", integer=True, nonnegative=True)
beta = sympy.IndexedBase("beta", real=True)


def _mend_sign_of_binomials() -> None:
    """sympy takes C(x, 3) to be negative when it does not know the sign of x, and then cancels |C| and Max by that."""
    handlers = sympy.binomial._prop_handler
    guess = handlers["nonnegative"]
    handlers["nonnegative"] = lambda count: guess(count) or None


_mend_sign_of_binomials()

# The paper writes h for the tolerance too, beside its function h(n, m).
LATEX_NAMES = {tolerance: r"h_{\mathrm{tol}}", error: r"\varepsilon"}


def _general(name: str, latex: str, **assumptions: bool) -> sympy.Symbol:
    LATEX_NAMES[symbol := sympy.Symbol(name, **assumptions)] = latex
    return symbol


class General:
    """The parameters of the general inequalities. No setting has them, so their names stay free for a formula."""

    terms = _general("terms", "N", integer=True, positive=True)
    deviation = _general("deviation", "t", nonnegative=True)
    width = _general("width", "w", positive=True)
    variance = _general("variance", "v", positive=True)
    excess = _general("excess", "b", positive=True)
    # Python keeps the word lambda for itself, and sympy spells it so.
    lamda = _general("lamda", r"\lambda", real=True)
    level = _general("level", "x", real=True)
    mgf = _general("mgf", r"M(\lambda)", positive=True)
    chance = _general("chance", r"\mu", positive=True)
    share = _general("share", "a", positive=True)
    members = _general("members", "M", integer=True, positive=True)
    divergence = _general("divergence", r"D_{\mathrm{KL}}", nonnegative=True)
    total_variation = _general("total_variation", r"d_{\mathrm{TV}}", nonnegative=True)
    squared_hellinger = _general("squared_hellinger", "H^{2}", nonnegative=True)
