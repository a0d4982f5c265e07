from random import Random

import pytest

from fuzz.mutations import mutated
from fuzz.targets import SUFFIXES, is_accepted, samples


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_damaged_file_gives_a_result_or_located_errors(tmp_path, suffix):
    random, path, outcomes = Random(1), tmp_path / f"damaged{suffix}", []
    for _ in range(250):
        path.write_bytes(mutated(samples(suffix), random))
        outcomes.append(is_accepted(path))
    assert 25 < sum(outcomes) < 225, "the damage is too heavy or too light to test much"


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_samples_are_sound(tmp_path, suffix):
    for text in set(samples(suffix)):
        (tmp_path / f"sound{suffix}").write_text(text, encoding="utf-8")
        assert is_accepted(tmp_path / f"sound{suffix}")
