"""Arrays that come through DLPack: PyTorch's, JAX's, CuPy's and those of an unknown library."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import plait
import pytest
from numpy.testing import assert_array_equal


class Unknown:
    """Has DLPack, and nothing else."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __dlpack__(self, **options: Any) -> Any:
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return self.array.__dlpack_device__()


def test_an_unknown_library_on_host() -> None:
    x = np.arange(12.0).reshape(3, 4)[::-1, 1:]
    assert_array_equal(plait.sum(Unknown(x), axis=0), x.sum(axis=0))
    assert plait.sum(Unknown(np.arange(4))) == 6
    if np.lib.NumpyVersion(np.__version__) >= "2.1.0":  # its capsule says if it may be written
        plait.fill(7, Unknown(x))
        assert_array_equal(x, 7)
        x.flags.writeable = False
    with pytest.raises(ValueError, match="'x' is an output, but is read-only"):
        plait.fill(8, Unknown(x))


def test_numpy_bfloat16_on_host() -> None:
    x = np.array([1, 2, 3], pytest.importorskip("ml_dtypes").bfloat16)
    plait.axpy(2, x[::-1].copy(), x)
    found = plait.multiply(x, 2)
    assert found.dtype == x.dtype and list(found) == [14, 12, 10]


# ---- PyTorch ----


@pytest.fixture
def torch(request: pytest.FixtureRequest) -> Iterator[Any]:
    module = pytest.importorskip("torch")
    if request.config.getoption("gpu") and not module.cuda.is_available():
        pytest.skip("PyTorch finds no GPU")
    with module.device("cuda" if request.config.getoption("gpu") else "cpu"):
        yield module


@pytest.mark.parametrize("name", ["float16", "bfloat16", "float32", "float64", "complex64"])
def test_tensors(torch: Any, name: str) -> None:
    dtype = getattr(torch, name)
    x, y = (torch.arange(2 * 7 * 10) % 5).to(dtype).reshape(2, 7, 10)
    wanted = y.clone()
    wanted[:, 1::2] += 2 * x[0, :5]
    plait.axpy(torch.tensor(2), x[0, :5], y[:, 1::2])
    assert torch.equal(y, wanted)
    z, total = plait.evaluate("x * y, sum(x * y)", x=x.T, y=y.T)
    assert (z.dtype, z.device, z.stride()) == (dtype, x.device, x.T.stride())
    assert torch.equal(z, (x * y).T)
    assert total.shape == () and total.device == x.device
    assert total.item() == (x * y).to(torch.complex128).sum().item()


def test_tensors_that_are_converted(torch: Any) -> None:
    i = torch.arange(24).reshape(2, 3, 4)
    assert torch.equal(plait.sum(i, axis=1), i.sum(dim=1).double())
    assert torch.equal(plait.multiply(i > 5, 2), 2.0 * (i > 5).double())
    assert torch.equal(plait.iamax(i, axis=-1), torch.full((2, 3), 3))
    assert plait.gather(i[0, 0], 2.0 * i[1, 0]).tolist() == [24, 26, 28, 30]
    assert plait.mdot([i[0], i[1]], i[0]).tolist() == [506, 1298]
    assert plait.nrm2(torch.empty(0)).item() == 0


def test_gradients(torch: Any) -> None:
    weight = torch.ones(3, requires_grad=True)
    loss = (weight * weight).sum()
    with pytest.raises(ValueError, match="'x' needs gradients"):
        plait.scal(2, weight)
    assert weight.tolist() == [1, 1, 1]
    with torch.no_grad():
        plait.scal(2, weight)
    assert weight.tolist() == [2, 2, 2]
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    with torch.inference_mode():
        plait.fill(1, torch.empty(3))


def test_tensors_that_are_refused(torch: Any) -> None:
    z = torch.ones(3, dtype=torch.complex64)
    with pytest.raises(ValueError, match="'x' is conjugated"):
        plait.sum(z.conj())
    with pytest.raises(TypeError, match="'x' cannot be read"):
        plait.sum(z.to_sparse())
    with pytest.raises(ValueError, match="'x' is an output, but some of its elements share"):
        plait.scal(2, z.expand(2, 3))


def test_streams_and_graphs(torch: Any) -> None:
    if not torch.empty(0).is_cuda:
        pytest.skip("it needs --gpu")
    x, stream, graph = torch.ones(1 << 20), torch.cuda.Stream(), torch.cuda.CUDAGraph()
    with pytest.raises(ValueError, match="'x' is on cpu, but 'y' is on"):
        plait.dot(x.cpu(), x)
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        torch.cuda._sleep(10**8)  # a call on another stream would overtake this
        x += 1
        assert plait.sum(x).item() == 2 * len(x)
    with torch.cuda.graph(graph, stream=stream):
        x += 1
        total = plait.sum(x)
    graph.replay()
    graph.replay()
    assert total.item() == 4 * len(x)


# ---- JAX and CuPy ----


@pytest.fixture
def jax(request: pytest.FixtureRequest) -> Iterator[Any]:
    module = pytest.importorskip("jax")
    if request.config.getoption("gpu") and module.default_backend() == "cpu":
        pytest.skip("JAX finds no GPU")
    with module.default_device(
        module.devices(None if request.config.getoption("gpu") else "cpu")[0]
    ):
        yield module


def test_jax(jax: Any) -> None:
    x = jax.numpy.arange(6.0).reshape(2, 3)
    z, first, second = plait.evaluate("a * x, sum(x), max(x)", a=2, x=x)
    assert isinstance(z, jax.Array) and z.device == x.device
    assert_array_equal(z, 2 * x)
    assert (first, second, jax.numpy.zeros(())) == (15, 5, 0)
    assert_array_equal(plait.iamax(x.astype(int), axis=1), [2, 2])
    assert plait.multiply(x.astype("bfloat16"), 2).dtype == "bfloat16"
    with pytest.raises(TypeError, match="'x' is an output, but JAX arrays never change"):
        plait.scal(2, x)
    with pytest.raises(TypeError, match="each run would change"):
        plait.copy.bind(x)
    assert_array_equal(x, [[0, 1, 2], [3, 4, 5]])


def test_cupy() -> None:
    cupy = pytest.importorskip("cupy")
    if not cupy.is_available():
        pytest.skip("CuPy finds no GPU")
    with cupy.cuda.Stream(non_blocking=True):
        x = cupy.arange(24.0).reshape(2, 3, 4)
        plait.axpy(2, cupy.arange(4), x)
        sums = plait.sum(x, axis=1)
        assert isinstance(sums, cupy.ndarray)
        assert_array_equal(sums.get(), x.sum(axis=1).get())
        assert plait.sum(x).item() == 276 + 6 * 12
