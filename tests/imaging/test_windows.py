import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from toolbox_pages import ODD_SHAPES, each_window, random_gray, scanned

import ocrprep
from ocrprep.imaging import windows
from ocrprep.imaging.components import keep_labels, keep_seeded, label_ink
from ocrprep.runtime import parallel, tiling


@pytest.mark.slow
@pytest.mark.parametrize("shape", [*ODD_SHAPES, (23, 37)])
@pytest.mark.parametrize("window", [3, 4, 9, 33, 1001])
def test_statistics_equal_those_of_each_clipped_window(shape, window):
    gray = random_gray(shape, seed=window)
    assert np.abs(windows.local_mean(gray, window) - each_window(gray, window, np.mean)).max() < 0.501
    assert np.array_equal(windows.local_max(gray, window), each_window(gray, window, np.max))
    assert np.array_equal(windows.local_min(gray, window), each_window(gray, window, np.min))
    variances = each_window(gray, window, np.var)
    assert windows.largest_deviation(gray, window) == pytest.approx(variances.max() ** 0.5, abs=1e-3)
    assert windows.mean_variance(gray, window) == pytest.approx(variances.mean(), abs=0.04)


def test_a_mask_chooses_the_pixels_that_count():
    gray, chosen = random_gray((20, 30)), random_gray((20, 30), seed=1) < 30
    counts, sums = each_window(chosen, 5, np.sum), each_window(gray * chosen, 5, np.sum)
    assert (counts == 0).any()
    expected = np.where(counts > 0, sums / np.maximum(counts, 1), gray)
    assert np.abs(windows.local_mean(gray, 5, chosen * np.uint8(255)) - expected).max() < 0.501


@pytest.mark.slow
@pytest.mark.parametrize("window", [181, 183, 259, 9001])
def test_sums_do_not_overflow(window):
    """One black pixel on white has the largest sums and the largest differences."""
    gray = np.full((3000, 3000) if window > 1000 else (300, 400), 255, np.uint8)
    gray[150, 200] = 0
    assert (windows.local_mean(gray, window) == 255).all()
    fewest = min(window // 2, len(gray)) ** 2
    assert 0 < windows.largest_deviation(gray, window) < 255 / fewest**0.5
    gray[::2] = 1  # the mean is now 128 and the deviation 127, which puts this threshold near 14
    bitmap = ocrprep.binarize(gray, "niblack", window=window, k=-0.9)
    assert np.array_equal(bitmap == 0, gray <= 1)


def test_running_sums_may_wrap_along_a_wide_page():
    tile = random_gray((90, 50)) | 128
    bitmap = ocrprep.binarize(np.tile(tile, (1, 200)), "niblack", window=75)
    assert np.array_equal(bitmap[:, 100:150], bitmap[:, -150:-100])


@pytest.mark.slow
@pytest.mark.parametrize("name", ["sauvola", "wolf", "bernsen", "gatos", "xiong", "kapur"])
def test_the_number_of_threads_changes_nothing(name, monkeypatch):
    page = np.tile(scanned(), (3, 2))
    results = []
    for count in (1, 5):
        monkeypatch.setattr(parallel, "thread_count", lambda count=count: count)
        results.append(ocrprep.binarize(page, name))
    assert np.array_equal(*results)


def _ink_count(page):
    return np.count_nonzero(ocrprep.binarize(page, "sauvola", window=31) == 0)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_kernels_work_in_threads_and_in_new_processes():
    page = np.tile(scanned(), (3, 2))
    expected = _ink_count(page)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(_ink_count, [page] * 8)) == [expected] * 8
    with multiprocessing.Pool(1) as processes:
        assert processes.apply_async(_ink_count, [page]).get(timeout=60) == expected


def test_nested_parallel_work_keeps_its_order_and_passes_errors_on(monkeypatch):
    monkeypatch.setattr(parallel, "thread_count", lambda: 2)
    table = parallel.map_in_threads(lambda row: parallel.map_in_threads(lambda cell: row * cell, range(9)), range(9))
    assert np.array_equal(table, np.outer(range(9), range(9)))
    with pytest.raises(ZeroDivisionError):
        parallel.map_in_threads(lambda number: 1 / number, range(9))


@pytest.mark.parametrize(("grid", "cell"), [(1, 1), (8, 1), (8, 4)])
def test_tiles_cover_each_cell_once_from_the_right_pixels(grid, cell):
    for shape in np.random.default_rng(0).integers(1, 70, (50, 2)).tolist():
        cells = np.arange(1, 1 + np.prod(shape)).reshape(shape)
        pixels, rebuilt = cells.repeat(cell, axis=0).repeat(cell, axis=1), np.zeros_like(cells)
        for tile in tiling.tiles(shape, 32, 8, grid, cell):
            assert all(part.start % grid == 0 for part in tile.padded) and max(pixels[tile.padded].shape) <= 48
            rebuilt[tile.place] += pixels[tile.padded][::cell, ::cell][tile.inner]
        assert np.array_equal(rebuilt, cells)


def test_tiles_leave_no_seams():
    gray = random_gray((131, 97))
    tiled = tiling.in_tiles(lambda tile: cv2.medianBlur(tile, 5), gray, margin=2, side=20)
    assert np.array_equal(tiled, cv2.medianBlur(gray, 5))


@pytest.mark.parametrize("shape", [*ODD_SHAPES, (60, 80)])
@pytest.mark.parametrize("density", [60, 110, 200])
def test_growing_from_seeds_keeps_the_components_that_hold_one(shape, density):
    bitmap = (random_gray(shape) > density) * np.uint8(255)
    seeds = random_gray(shape, seed=1) < 12
    count, labels = label_ink(bitmap)
    expected = keep_labels(labels, np.isin(np.arange(count), labels[seeds]))
    assert np.array_equal(keep_seeded(bitmap, seeds * np.uint8(255)), expected)
