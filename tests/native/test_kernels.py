import errno
import os
import subprocess
import sys

import numba
import numpy as np
import pytest
from scipy import stats

from axelrod_ewa.native.kernels import kernel
from axelrod_ewa.native.numba_internals import IS_TESTED
from axelrod_ewa.native.streams import random_bits, streams, uniform

HEADER = "from axelrod_ewa.native.kernels import kernel\n"


def test_a_change_to_a_callee_in_another_file_is_not_served_from_the_cache(tmp_path):
    caller = HEADER + "from callee import inner\n@kernel\ndef outer():\n    return inner()\n"
    (tmp_path / "caller.py").write_text(caller)
    for answer in (1, 20):
        (tmp_path / "callee.py").write_text(
            HEADER + f"@kernel\ndef inner():\n    return {answer}\n"
        )
        command = [sys.executable, "-c", "import caller; print(caller.outer())"]
        assert int(subprocess.check_output(command, cwd=tmp_path)) == answer


def halved(number):
    return number / 2


def flip_a_byte(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 4] ^= 0xFF
    file.write_bytes(content)


@pytest.mark.skipif(not IS_TESTED, reason="this version of numba keeps its own cache")
@pytest.mark.parametrize(
    ("files", "damage"),
    [
        ("*.nbi", lambda file: file.write_bytes(b"")),
        ("*.nbc", lambda file: file.write_bytes(file.read_bytes()[:99])),
        ("*.nbc", flip_a_byte),
    ],
)
def test_a_damaged_cache_is_made_again(tmp_path, monkeypatch, files, damage):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    kernel(halved)(1)
    damage(next(tmp_path.rglob(files)))
    for hits in (0, 1):
        again = kernel(halved)
        assert (again(3), again.stats.cache_hits.total()) == (1.5, hits)


@pytest.mark.skipif(not IS_TESTED, reason="this version of numba keeps its own cache")
def test_a_full_disk_does_not_stop_a_kernel(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(os, "replace", fail)
    assert kernel(halved)(3) == 1.5


def test_the_generator_is_splitmix64():
    # The first outputs of Vigna's reference implementation from the seed 1234567.
    stream = np.uint64(1234567)
    for expected in (6457827717110365317, 3203168211198807973, 9817491932198370423):
        stream, bits = random_bits(np.uint64(stream))
        assert bits == expected


def test_streams_do_not_depend_on_chunks_and_are_unrelated():
    whole = streams(1, 0, 4000)
    np.testing.assert_array_equal(whole[30:50], streams(1, 30, 50))
    assert len({*whole, *streams(1, 0, 4000, 1), *streams(2, 0, 4000)}) == 12_000
    assert stats.kstest([uniform(stream)[1] for stream in whole], "uniform").pvalue > 0.001


@pytest.mark.skipif(not IS_TESTED, reason="this version of numba takes no shortcuts")
def test_a_callee_gets_no_machine_code_of_its_own_and_can_still_be_called():
    @kernel
    def checked_half(number):
        if number % 2:
            raise ValueError("odd")
        return number // 2

    caller = numba.njit(lambda number: checked_half(number) + 1)
    assert (caller(10), checked_half.signatures) == (6, [])
    [translated] = numba.typeof(checked_half).dispatcher.overloads.values()
    assert not translated.library.get_pointer_to_function(translated.fndesc.llvm_func_name)
    with pytest.raises(ValueError, match="odd"):
        caller(11)
    assert checked_half(10) == 5
