from arena.cards.keyed_hash import keyed_hash


def test_it_is_siphash():
    key, message = bytes(range(16)), bytes(range(8))  # a test vector of its reference code
    words = (int.from_bytes(part, "little") for part in (key[:8], key[8:], message))
    assert keyed_hash(*words).to_bytes(8, "little").hex() == "6224939a79f5f593"
