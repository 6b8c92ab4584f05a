from otter.test_files import test_case

OK_FORMAT = False
name = 'findings'


@test_case(name="public checks")
def test_public(env):
    from shared.desk.checker import assert_public

    assert_public('findings', env)
