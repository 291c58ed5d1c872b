"""A sample reaches rare partners and large amounts, and its weights speak for the whole."""

from statistics import mean

from hypothesis import given
from hypothesis import strategies as st

from erp_harness.authoring.deriving.sampling import draw
from erp_harness.erps.odoo.history.catalogue import Work, find_kinds

KINDS = find_kinds(["bills", "orders", "receipts"])
PIECES = st.tuples(st.sampled_from(KINDS), st.integers(0, 5), st.floats(0, 1e6))


def work(pieces):
    return [Work(kind, id, "", *rest) for id, (kind, *rest) in enumerate(pieces)]


@given(st.lists(PIECES, max_size=60), st.integers(3, 80), st.integers())
def test_the_weights_of_each_kind_add_up_to_its_volume(pieces, size, seed):
    sample = draw(population := work(pieces), size, seed)
    assert len(sample) == min(size, len(population))
    for kind in KINDS:
        weights = [weight for each, weight in sample.items() if each.kind is kind]
        assert sum(weights) == sum(each.kind is kind for each in population)


def test_rare_partners_and_the_largest_amount_are_drawn():
    usual = [(KINDS[0], 1, 100 + n) for n in range(500)]
    population = work([*usual, (KINDS[0], 1, 90_000), (KINDS[0], 2, 50), (KINDS[0], 3, 50)])
    for seed in range(20):
        sample = draw(population, 20, seed)
        assert {each.partner for each in sample} == {1, 2, 3}
        assert max(each.amount for each in sample) == 90_000


def test_the_weighted_rate_is_the_real_one_on_average():
    population = work((KINDS[0], min(n % 20, 4), n * n) for n in range(200))

    def passes(each):
        return each.partner == 4

    rates = [
        sum(weight for each, weight in draw(population, 12, seed).items() if passes(each)) / 200
        for seed in range(100)
    ]
    assert abs(mean(rates) - mean(map(passes, population))) < 0.02
