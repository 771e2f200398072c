"""The compiled seeds are NumPy's."""

from hypothesis import given
from hypothesis import strategies as st

from fiefdom.engine.state.seed_sequence import derived_seed, fill, new_pool, next_stream
from fiefdom.engine.state.seeds import SEED_RANGE, Purpose, derive_seed, seat_streams

seeds, counts = st.integers(0, SEED_RANGE - 1), st.integers(0, 2**32 - 1)


@given(st.sampled_from(Purpose), seeds, counts, counts)
def test_a_derived_seed_is_that_of_a_seed_sequence(purpose, seed, first, second):
    assert derived_seed(purpose, seed, first, second) == derive_seed(purpose, seed, first, second)


@given(seeds)
def test_the_streams_of_seats_are_those_of_a_seed_sequence(seed):
    pool = new_pool()
    fill(pool, seed)
    assert [next_stream(pool) for _ in range(7)] == seat_streams(seed, 7).tolist()
