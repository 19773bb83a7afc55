import numpy as np
import pytest

from arena.learn import FEATURE_COUNT, Network, Tables

rng = np.random.default_rng(0)
LAYERS = [
    (rng.normal(0, a**-0.5, (a, b)), rng.normal(0, 0.1, b)) for a, b in [(FEATURE_COUNT, 600), (600, 9)]
]
FEATURES = Tables(64).observe()[0]


def test_a_rounded_network_is_near_the_one_that_was_trained():
    (first, biases), (second, last_biases) = LAYERS
    trained = np.maximum(FEATURES @ first + biases, 0) @ second + last_biases
    assert Network(LAYERS)(FEATURES) == pytest.approx(trained, abs=0.03)


@pytest.mark.parametrize("worst", [False, True])
def test_the_order_of_a_sum_and_the_size_of_a_batch_change_no_bit(worst):
    # At worst, every weight is near its largest, and so is every activation.
    (first, biases), (second, last_biases) = [(1 + w / 9, b) for w, b in LAYERS] if worst else LAYERS
    order = np.random.default_rng(1).permutation(600)
    network = Network([(first, biases), (second, last_biases)])
    shuffled = Network([(first[:, order], biases[order]), (second[order], last_biases)])
    assert (network(FEATURES) == shuffled(FEATURES)).all()
    assert (network(FEATURES) == [network(row[None])[0] for row in FEATURES]).all()


def test_a_saved_network_is_the_same_and_another_file_is_refused(tmp_path):
    Network(LAYERS).save(tmp_path / "weights.npz")
    assert (Network.load(tmp_path / "weights.npz")(FEATURES) == Network(LAYERS)(FEATURES)).all()
    np.savez(tmp_path / "other.npz", weights=FEATURES)
    with pytest.raises(ValueError, match=r"other\.npz is not from Network\.save"):
        Network.load(tmp_path / "other.npz")


def test_weights_that_training_blew_up_are_refused():
    with pytest.raises(ValueError, match="not finite"):
        Network([([[np.nan]], [0])])
