import io
import json
import multiprocessing
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import unrender
from unrender.render.raster import as_in_paper, render
from unrender.runtime.manifest import SHIPPED

FORMULAS = [
    r"E=mc^{2}",
    r"\int_{0}^{\infty}e^{-x^{2}}dx=\frac{\sqrt{\pi}}{2}",
    r"\sum_{n=1}^{\infty}\frac{1}{n^{2}}=\frac{\pi^{2}}{6}",
    r"\nabla\times\mathbf{E}=-\frac{\partial\mathbf{B}}{\partial t}",
    r"\lim_{x\to0}\frac{\sin x}{x}=1",
    r"A=\begin{pmatrix}a&b\\ c&d\end{pmatrix}",
]


@pytest.fixture(scope="module")
def pictures():
    return [as_in_paper(pixels) for pixels in render(FORMULAS)]


def test_the_shipped_model_reads_well_known_formulas(reader, pictures):
    results = list(reader.read_many(pictures))
    assert [result.latex for result in results] == FORMULAS
    assert all(0.2 < result.confidence <= 1 for result in results)


@pytest.mark.parametrize("dpi", [120, 200, 300, 600])
def test_the_size_of_the_type_does_not_matter(reader, dpi):
    assert [result.latex for result in reader.read_many(render(FORMULAS[:3], dpi))] == FORMULAS[:3]


def test_the_answer_is_the_same_alone_in_a_batch_and_from_many_threads(reader, pictures):
    alone = [unrender.read(picture) for picture in pictures]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(reader.read, pictures * 3)) == alone * 3
    assert list(reader.read_many(pictures[::-1])) == alone[::-1]


def test_a_picture_is_a_path_bytes_an_image_or_an_array(picture, png, formula, tmp_path):
    picture.save(path := tmp_path / "a.png")
    assert {unrender.read(source).latex for source in (path, str(path), png, picture, np.asarray(picture))} == {formula}
    assert unrender.read(path, page=1, region=(0, 0, *picture.size), verify=True).verified


def test_one_bad_picture_does_not_stop_read_many(reader, picture, formula):
    failed, good = reader.read_many(["absent.png", picture])
    assert (failed.source, failed.latex, failed.confidence) == ("absent.png", None, None)
    assert "No such file" in failed.error
    assert (good.latex, good.error) == (formula, None)


def test_an_open_file_is_read_whole_even_if_a_generator_then_closes_it(reader, picture, formula, tmp_path):
    def files():
        picture.save(buffer := io.BytesIO(), "PNG")
        yield buffer
        picture.save(tmp_path / "a.png")
        with open(tmp_path / "a.png", "rb") as file:
            yield file
        yield file

    *read, closed = reader.read_many(files())
    assert [(result.source, result.latex) for result in read] == [(None, formula), (str(tmp_path / "a.png"), formula)]
    assert "closed file" in closed.error
    with pytest.raises(unrender.UnrenderError, match="for one, use read"):
        reader.read_many(io.BytesIO())


def test_a_reader_works_in_another_process(reader, png):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map_async(reader.read, [png, png]).get(120) == [reader.read(png)] * 2


def test_a_pickled_reader_holds_only_its_arguments_and_its_copies_share_a_model(png, tmp_path, monkeypatch):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    monkeypatch.chdir(tmp_path)
    reader = unrender.Reader("model", beam=2)
    pickled = pickle.dumps(reader)
    assert len(pickled) < 500
    monkeypatch.chdir(folder)
    first, second, late = (pickle.loads(pickled) for _ in range(3))
    assert first.read(png) == reader.read(png)
    assert first._recognizer is second._recognizer
    shutil.rmtree(folder)
    with pytest.raises(unrender.UnrenderError, match="not a model folder"):
        late.read(png)


def rewrite(folder, **fields):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


DAMAGE = {
    "not a model folder": shutil.rmtree,
    "not valid JSON": lambda folder: (folder / "model.json").write_text("{"),
    "does not describe": lambda folder: (folder / "model.json").write_text("[]"),
    "newer model format 2": lambda folder: rewrite(folder, version=2),
    "lacks its vocabulary": lambda folder: rewrite(folder, vocabulary=None),
    "vocabulary does not fit": lambda folder: rewrite(folder, vocabulary=["<end>", "}", "}{", r"\right.", "column:c"]),
    "block is not a positive": lambda folder: rewrite(folder, network={"block": 0}),
    "decoder.onnx: No such file": lambda folder: (folder / "decoder.onnx").unlink(),
    "weights.safetensors does not match": lambda folder: (folder / "weights.safetensors").write_bytes(b"x"),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_model_folder_gets_a_clear_error(tmp_path, cause):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    DAMAGE[cause](folder)
    with pytest.raises(unrender.UnrenderError, match=cause):
        unrender.Reader(folder)
