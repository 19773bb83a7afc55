import math

import pytest

from arena.ratings.roots import find_root, with_secant_slope


def test_the_root_of_two_is_found_in_a_few_steps():
    tried = []

    def square_less_two(x):
        tried.append(x)
        return x * x - 2, 2 * x

    assert find_root(square_less_two, 1, 0, 2, absolute=1e-9) == pytest.approx(math.sqrt(2), abs=1e-12)
    assert len(tried) <= 6


def test_a_guess_from_which_newtons_method_alone_flies_off_still_works():
    root = find_root(lambda x: (math.atan(x - 1), 1 / (1 + (x - 1) ** 2)), 9, -10, 10, absolute=1e-9)
    assert root == pytest.approx(1)


def test_an_end_where_the_function_is_undefined_is_never_tried():
    assert find_root(lambda x: (math.log(x) + 9, 1 / x), 5, 0, 6, relative=1e-9) == pytest.approx(
        math.exp(-9)
    )


@pytest.mark.parametrize(("root", "end"), [(-5, 0), (5, 1)])
def test_with_no_root_between_the_ends_the_nearer_end_is_given(root, end):
    assert find_root(lambda x: (x - root, 1), 0.5, 0, 1, absolute=1e-9) == pytest.approx(end, abs=1e-9)


def test_the_secant_method_needs_no_slope_and_no_upper_end_even_across_a_flat_stretch():
    rising = with_secant_slope(lambda x: max(-1, x - 1000), 0, -1)
    assert find_root(rising, 0.001, 0, math.inf, relative=1e-9) == pytest.approx(1000)
