from otter.test_files import test_case

OK_FORMAT = False
name = 'left_with_names'


@test_case(name="public checks")
def test_public(env):
    from shared.desk.checker import assert_public

    assert_public('left_with_names', env)
