"""Times the peers: one task a line on stdin, one list of timings a line on stdout.

Only the peer's own call is timed, never imports or the building of its input. A whole job also reads its files.
"""

import ctypes as c
import json
import sys
from functools import wraps
from importlib.metadata import version
from pathlib import Path
from time import perf_counter
from types import SimpleNamespace

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist
from sklearn.decomposition import KernelPCA
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ExpSineSquared, Matern, WhiteKernel
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, SVR, LinearSVC, OneClassSVM


def timed(f, *args, **options):
    start = perf_counter()
    result = f(*args, **options)
    return perf_counter() - start, result


def fit_and_predict(fit_seconds, support, predict_seconds, predicted, y):
    return [(fit_seconds, f"{support} SV"), (predict_seconds, f"{np.mean(predicted == y):.2%}")]


class Problem(c.Structure):
    _fields_ = [("l", c.c_int), ("y", c.c_void_p), ("x", c.c_void_p)]


class Parameter(c.Structure):
    _fields_ = [
        ("svm_type", c.c_int), ("kernel_type", c.c_int), ("degree", c.c_int),
        ("gamma", c.c_double), ("coef0", c.c_double), ("cache_size", c.c_double),
        ("eps", c.c_double), ("C", c.c_double), ("nr_weight", c.c_int),
        ("weight_label", c.c_void_p), ("weight", c.c_void_p), ("nu", c.c_double),
        ("p", c.c_double), ("shrinking", c.c_int), ("probability", c.c_int),
    ]


QUIET = c.CFUNCTYPE(None, c.c_char_p)(lambda text: None)
C_SVC = 0
KERNEL_TYPES = {"linear": 0, "poly": 1, "rbf": 2}


def open_libsvm():
    names = {"darwin": "lib/libsvm*.dylib", "win32": "Library/bin/*svm.dll"}.get(sys.platform, "lib/libsvm.so*")
    path = next(Path(sys.prefix).glob(names), None)
    if path is None:
        sys.exit(f"there is no {names} in {sys.prefix}")
    lib = c.CDLL(str(path))
    lib.svm_train.restype = c.c_void_p
    lib.svm_predict.restype = c.c_double
    lib.svm_predict.argtypes = [c.c_void_p, c.c_void_p]
    lib.svm_set_print_string_function(QUIET)
    return lib


def libsvm(t):
    lib, (n, dim) = open_libsvm(), t.x.shape
    nodes = np.zeros((n, dim + 1), np.dtype([("index", np.intc), ("value", np.double)], align=True))
    order = np.argsort(t.x == 0, axis=1, kind="stable")  # LIBSVM stores no zeros
    values = np.take_along_axis(t.x, order, axis=1)
    nodes["index"][:, dim] = -1
    nodes["index"][:, :dim], nodes["value"][:, :dim] = np.where(values != 0, order + 1, -1), values
    rows = (nodes.ctypes.data + nodes.strides[0] * np.arange(n)).astype(np.uintp)
    labels, addresses = t.y.astype(np.double), rows.tolist()
    problem = Problem(n, labels.ctypes.data, rows.ctypes.data)
    parameter = Parameter(
        svm_type=C_SVC, kernel_type=KERNEL_TYPES[t.kernel], degree=3, coef0=1, gamma=t.gammas[0],
        cache_size=t.cache_mb, eps=t.tolerance, C=t.cs[0], shrinking=1,
    )
    fit, address = timed(lib.svm_train, c.byref(problem), c.byref(parameter))
    model = c.c_void_p(address)
    predict, predicted = timed(lambda: [lib.svm_predict(model, row) for row in addresses])
    support = lib.svm_get_nr_sv(model)
    lib.svm_free_and_destroy_model(c.byref(model))
    return fit_and_predict(fit, support, predict, np.array(predicted), t.y)


def estimator(t, kind=SVC):
    return kind(kernel=t.kernel, degree=3, coef0=1, C=t.cs[0], gamma=t.gammas[0], tol=t.tolerance, cache_size=t.cache_mb)


def scikit_learn(t, kind=SVC):
    # A first call loads libraries and starts threads.
    estimator(t, kind).fit(t.x[:20], np.arange(20) % 2).predict(t.x[:20])
    fit, model = timed(estimator(t, kind).fit, t.x, t.y)
    if kind is not SVC and not hasattr(model, "_onedal_estimator"):
        sys.exit("scikit-learn-intelex passed this fit to scikit-learn, so it is not oneDAL's time")
    predict, predicted = timed(model.predict, t.x)
    return fit_and_predict(fit, len(model.support_), predict, predicted, t.y)


def onedal(t):
    from sklearnex.svm import SVC as Accelerated  # it exists only for some processors

    return scikit_learn(t, Accelerated)


def liblinear(t):
    fit, model = timed(LinearSVC(C=t.cs[0], loss="hinge", tol=t.tolerance, max_iter=100_000).fit, t.x, t.y)
    return [(fit, f"{model.score(t.x, t.y):.2%}")]


def nystrom(t):
    n, size = t.sizes
    model = make_pipeline(Nystroem(gamma=t.gammas[0], n_components=size, random_state=1), LinearSVC(C=t.cs[0]))
    fit, _ = timed(model.fit, t.x[:n], t.y[:n])
    return [(fit, f"{model.score(t.x[n:], t.y[n:]):.2%} of {len(t.y) - n} held out")]


def gamma_step(t):
    axes = map(np.linspace, t.x.min(axis=0), t.x.max(axis=0), t.grid)
    grid = np.column_stack([axis.ravel() for axis in np.meshgrid(*axes)])

    def step(gamma):
        return estimator(t).set_params(gamma=gamma).fit(t.x, t.y).decision_function(grid)

    step(t.gammas[0])
    return [(np.mean([timed(step, gamma)[0] for gamma in t.gammas]), "%d × %d values" % tuple(t.grid))]


def fit_machine(t, model, y, decide):
    model.fit(t.x[:50], y[:50])
    seconds, _ = timed(model.fit, t.x, y)
    return [(seconds, f"{len(getattr(model, 'support_', y))} SV, f(x₁) = {decide(t.x[:1])[0]:.3f}")]


def svr(t, kind=SVR):
    model = estimator(t, kind).set_params(**t.params)
    timings = fit_machine(t, model, np.array(t.target), model.predict)
    if kind is not SVR and not hasattr(model, "_onedal_estimator"):
        sys.exit("scikit-learn-intelex passed this fit to scikit-learn, so it is not oneDAL's time")
    return timings


def onedal_svr(t):
    from sklearnex.svm import SVR as Accelerated

    return svr(t, Accelerated)


def one_class(t):
    model = OneClassSVM(gamma=t.gammas[0], tol=t.tolerance, cache_size=t.cache_mb, **t.params)
    return fit_machine(t, model, np.array(t.target), model.decision_function)


def ridge(t):
    model, mean = KernelRidge(kernel="rbf", gamma=t.gammas[0], alpha=t.params["lambda"]), np.mean(t.target)
    return fit_machine(t, model, np.array(t.target) - mean, lambda x: model.predict(x) + mean)


def components(t):
    model = KernelPCA(3, kernel="rbf", gamma=t.gammas[0])
    model.fit(t.x[:300])
    seconds, _ = timed(model.fit_transform, t.x)
    return [(seconds, f"eigenvalues sum to {model.eigenvalues_.sum():.4f}")]


def gram(kernel, x):
    p = SimpleNamespace(**kernel["params"])
    if kernel["name"] == "poly":
        return (p.gamma * x @ x.T + p.coef0) ** int(p.degree)
    return np.exp(-p.gamma * cdist(x, x, "sqeuclidean"))


def matrix_rank(t):
    timings = []
    for hermitian in (False, True):
        cells = [timed(np.linalg.matrix_rank, gram(k, t.x[:n]), hermitian=hermitian) for n in t.sizes for k in t.kernels]
        seconds, ranks = zip(*cells)
        last = " ".join(map(str, ranks[-len(t.kernels) :]))
        timings.append((sum(seconds), f"[{last}], sum of all {sum(ranks)}"))
    return timings


def eigvalsh(t):
    seconds, values = timed(np.linalg.eigvalsh, gram(t.kernels[0], t.x))
    size = np.abs(values)
    return [(seconds, str(np.sum(size > len(size) * np.finfo(float).eps * size.max())))]


def whole_job(work):
    """Times all of a job but its imports. It gets both tables: the features, standardised, and the centred target."""

    def read(t):
        train, test = (np.loadtxt(path, delimiter=",", skiprows=1) for path in t.files)
        mean, scale = train.mean(axis=0), np.append(train[:, :-1].std(axis=0), 1)
        train, test = (train - mean) / scale, (test - mean) / scale
        return work(SimpleNamespace(x=train[:, :-1], y=train[:, -1], test_x=test[:, :-1], test_y=test[:, -1], scale=scale))

    return wraps(work)(lambda t: [timed(read, t)])


def rmse(model, d):
    return f"{np.sqrt(np.mean((model.fit(d.x, d.y).predict(d.test_x) - d.test_y) ** 2)):.5f}"


def half_decades(first):
    return 10 ** ((np.round(2 * np.log10(first)) + np.arange(10)) / 2)


def search(model, x, scoring="neg_mean_squared_error", **grid):
    """The grid of the command tune."""
    grid["gamma"] = half_decades(0.01 / (x.shape[1] * x.var()))
    return GridSearchCV(model, grid, cv=KFold(5, shuffle=True, random_state=1), scoring=scoring, n_jobs=-1)


def tune_svc(t):
    def work():
        train, test = (np.loadtxt(path, delimiter=",") for path in t.files)
        model = search(SVC(), train[:, 1:], "accuracy", C=half_decades(1 / 30)).fit(train[:, 1:], train[:, 0])
        return f"{model.score(test[:, 1:], test[:, 0]):.5f}"

    return [timed(work)]


@whole_job
def tune_ridge(d):
    return rmse(search(KernelRidge(kernel="rbf"), d.x, alpha=[1e-5, 1e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 10]), d)


@whole_job
def tune_svr(d):
    return rmse(search(SVR(epsilon=0.1 * d.y.std()), d.x, C=half_decades(1 / 30) * d.y.std()), d)


@whole_job
def tune_gp(d):
    return rmse(GaussianProcessRegressor(1.0 * RBF(2.0) + WhiteKernel(0.1), normalize_y=True), d)


@whole_job
def tune_parts(d):
    d.x, d.test_x = d.x * d.scale[0], d.test_x * d.scale[0]  # in years, so that it starts at the right period
    kernel = 1.0 * RBF(20.0) + 0.1 * ExpSineSquared() * RBF(20.0) + 1.0 * Matern() + WhiteKernel(0.1)
    return rmse(GaussianProcessRegressor(kernel, normalize_y=True), d)


@whole_job
def nystrom_ridge(d):
    return rmse(make_pipeline(Nystroem(gamma=0.1, n_components=1000, random_state=1), Ridge(alpha=0.1)), d)


def rbf_matrix(x, gamma):
    squares = np.sum(x * x, axis=1)
    return np.exp(-gamma * (squares[:, None] + squares - 2 * x @ x.T))


@whole_job
def spectrum(d):
    size = np.abs(np.linalg.eigvalsh(rbf_matrix(d.x, 0.5)))
    return str(np.sum(size > len(size) * np.finfo(float).eps * size.max()))


@whole_job
def mmd(d):
    k, random = rbf_matrix(d.x, 0.1), np.random.default_rng(1)
    np.fill_diagonal(k, 0)
    first = np.column_stack([d.y > 0] + [random.permutation(d.y > 0) for _ in range(999)]).astype(float)
    m, n = first[:, 0].sum(), len(k) - first[:, 0].sum()
    within, against_all = np.sum(first * (k @ first), axis=0), k.sum(axis=0) @ first
    values = within / (m * m - m) + (k.sum() - 2 * against_all + within) / (n * n - n) - 2 * (against_all - within) / (m * n)
    return f"{values[0]:.5f}"


def points(t):
    if t.sparse:
        return csr_matrix((t.sparse["values"], t.sparse["indices"], t.sparse["starts"]), (len(t.y), t.dim), float)
    return np.array(t.x, float).reshape(-1, t.dim)


def main():
    classifiers = (libsvm, scikit_learn, onedal, liblinear, nystrom, gamma_step)
    machines = (svr, onedal_svr, one_class, ridge, components)
    jobs = (tune_svc, tune_ridge, tune_svr, tune_gp, tune_parts, nystrom_ridge, spectrum, mmd)
    works = {f.__name__: f for f in (*classifiers, *machines, *jobs, matrix_rank, eigvalsh)}
    versions = [f"LIBSVM {c.c_int.in_dll(open_libsvm(), 'libsvm_version').value / 100}"]
    versions += [f"{name} {version(name)}" for name in ("scikit-learn", "scikit-learn-intelex", "numpy")]
    print(json.dumps(", ".join(versions)), flush=True)
    for line in sys.stdin:
        t = SimpleNamespace(**json.loads(line))
        if not t.files:
            t.x, t.y = points(t), np.array(t.y)
        print(json.dumps([{"seconds": s, "answer": a} for s, a in works[t.work](t)]), flush=True)


main()
