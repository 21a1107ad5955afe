import pytest
import torch

from unrender.training import hardware


@pytest.mark.parametrize(
    ("is_intel", "has_instructions", "has_amx", "expected"),
    [(False, False, False, False), (False, True, False, True), (True, True, False, False), (True, True, True, True)],
)
def test_bf16_is_used_only_where_it_is_faster(monkeypatch, is_intel, has_instructions, has_amx, expected):
    monkeypatch.setattr(hardware, "_is_intel", lambda: is_intel)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: has_instructions)
    monkeypatch.setattr(torch.cpu, "_is_amx_tile_supported", lambda: has_amx)
    assert hardware.has_bf16(torch.device("cpu")) is expected
