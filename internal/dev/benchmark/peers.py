"""Times the peers: one task a line on stdin, one list of timings a line on stdout.

Only the peer's own call is timed, never imports, parsing or the building of its input.
"""

import ctypes as c
import json
import sys
from importlib.metadata import version
from pathlib import Path
from time import perf_counter
from types import SimpleNamespace

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist
from sklearn.decomposition import KernelPCA
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV, PredefinedSplit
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


def grid_search(t):
    def search(cs):
        grid = {"C": cs, "gamma": t.gammas}
        return GridSearchCV(estimator(t), grid, cv=PredefinedSplit(t.folds), n_jobs=2, refit=False).fit(t.x, t.y)

    search(t.cs[:1])  # starts the workers
    seconds, found = timed(search, t.cs)
    sizes = np.bincount(t.folds)
    scores = np.average([found.cv_results_[f"split{k}_test_score"] for k in range(len(sizes))], axis=0, weights=sizes)
    return [(seconds, f"best {scores.max():.2%}, mean {scores.mean():.2%}")]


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


def ridge_grid(t):
    def search(alphas):
        grid, folds = {"alpha": alphas, "gamma": t.gammas}, PredefinedSplit(t.folds)
        found = GridSearchCV(KernelRidge(kernel="rbf"), grid, cv=folds, scoring="neg_mean_squared_error", n_jobs=2, refit=False)
        return found.fit(t.x, np.array(t.target) - np.mean(t.target))

    search(t.cs[:1])  # starts the workers
    seconds, found = timed(search, t.cs)
    return [(seconds, f"best RMSE {np.sqrt(-found.best_score_):.3f}")]


def components(t):
    model = KernelPCA(3, kernel="rbf", gamma=t.gammas[0])
    model.fit(t.x[:300])
    seconds, _ = timed(model.fit_transform, t.x)
    return [(seconds, f"eigenvalues sum to {model.eigenvalues_.sum():.4f}")]


def matrix_product(t):
    a, b = (np.random.default_rng(1).random((n, t.dim)) for n in t.sizes)
    out = a @ b.T  # so that the time has no first touch of memory
    seconds, _ = timed(np.matmul, a, b.T, out=out)
    return [(seconds, f"{2 * out.size * t.dim / seconds / 1e9:.1f} GFLOPS")]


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


def points(t):
    if t.sparse:
        return csr_matrix((t.sparse["values"], t.sparse["indices"], t.sparse["starts"]), (len(t.y), t.dim), float)
    return np.array(t.x, float).reshape(-1, t.dim)


def main():
    classifiers = (libsvm, scikit_learn, onedal, liblinear, nystrom, gamma_step, grid_search)
    machines = (svr, onedal_svr, one_class, ridge, ridge_grid, components)
    works = {f.__name__: f for f in (*classifiers, *machines, matrix_product, matrix_rank, eigvalsh)}
    versions = [f"LIBSVM {c.c_int.in_dll(open_libsvm(), 'libsvm_version').value / 100}"]
    versions += [f"{name} {version(name)}" for name in ("scikit-learn", "scikit-learn-intelex", "numpy")]
    print(json.dumps(", ".join(versions)), flush=True)
    for line in sys.stdin:
        t = SimpleNamespace(**json.loads(line))
        t.x, t.y = points(t), np.array(t.y)
        print(json.dumps([{"seconds": s, "answer": a} for s, a in works[t.work](t)]), flush=True)


main()
