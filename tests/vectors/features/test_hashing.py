import numpy as np

from sensedex.vectors.features.hashing import buckets, find, hash_templates, hashes, with_edge


def test_a_feature_is_shared_by_the_same_words_in_the_same_template_only():
    words = {"w": with_edge(hashes(["a", "b", "a", "b", "b", "a"]))}
    places = {"0": np.arange(6), "1": np.array([1, 2, 3, 4, 5, -1])}
    one, next_one, pair = hash_templates(["w0", "w1", "w0,w1"], words, places)
    assert pair[0] == pair[2] and pair[1] == pair[4] and len(set(pair)) == 4
    assert not set(one) & set(next_one)
    assert 0 <= buckets(pair, 4).min() <= buckets(pair, 4).max() < 16


def test_many_keys_are_found_as_by_a_dictionary():
    keys = np.sort(hashes(map(str, range(3000))))
    places = {key: place for place, key in enumerate(keys.tolist())}
    wanted = hashes(map(str, range(1000, 5000)))
    assert find(keys, wanted).tolist() == [places.get(key, -1) for key in wanted.tolist()]
