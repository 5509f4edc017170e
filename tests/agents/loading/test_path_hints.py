import pytest

from arena import InputError, load_field


@pytest.mark.parametrize(
    ("typed", "ending"),
    [
        ("my_bot", 'did you mean "my_bot.py"?'),
        ("pot_control", 'write "@pot_control"'),
        ("examples/bots/tight_aggressive.py", 'write "@tight_aggressive"'),
        ("./examples/configs/", 'write "@shipped"'),
        ("nobody", "no such file or directory"),
    ],
)
def test_a_missing_path_names_what_was_probably_meant(tmp_path, monkeypatch, typed, ending):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_bot.py").touch()
    with pytest.raises(InputError) as error:
        load_field(typed)
    assert str(error.value).endswith(ending)
