from tui.storage.checkpoints import MAX_CACHED_USERS, CheckpointCache


def test_the_cache_evicts_the_user_who_connected_least_recently():
    cache = CheckpointCache()
    ada, bo = cache.get_checkpoints("ada"), cache.get_checkpoints("bo")
    assert ada is not bo
    cache.get_checkpoints("ada")
    for number in range(MAX_CACHED_USERS - 1):
        cache.get_checkpoints(str(number))
    assert cache.get_checkpoints("ada") is ada
    assert cache.get_checkpoints("bo") is not bo
