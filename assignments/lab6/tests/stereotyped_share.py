from otter.test_files import test_case

OK_FORMAT = False
name = 'stereotyped_share'


@test_case(name="public checks")
def test_public(env):
    from shared.desk.checker import assert_public

    assert_public('stereotyped_share', env)
