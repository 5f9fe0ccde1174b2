import pickle

import pytest

from hexsys import Hero, IllegalMove
from pbp.messages import message_of


def too_many(count):
    return IllegalMove.plural(
        "{name} has {count} scar.", "{name} has {count} scars.", count, name="Bo"
    )


def test_a_sentence_with_no_values_is_taken_as_it_is():
    error = IllegalMove("No {such} move.")
    assert str(error) == message_of(error) == "No {such} move."


def test_a_name_with_braces_is_not_taken_for_a_place():
    with pytest.raises(IllegalMove) as caught:
        Hero().worsen("{name}", period=1)
    assert message_of(caught.value) == "This hero has no misfortune called {name}."


@pytest.mark.parametrize(("count", "english"), [(1, "Bo has 1 scar."), (0, "Bo has 0 scars.")])
def test_a_plural_reaches_a_door_with_both_its_keys(count, english):
    said = message_of(too_many(count))
    assert said == str(too_many(count)) == english
    assert (said.key, said.plural_key) == ("{name} has {count} scar.", "{name} has {count} scars.")
    assert said.values == {"name": "Bo", "count": count}


def test_an_error_keeps_its_parts_from_one_process_to_another():
    error = pickle.loads(pickle.dumps(too_many(2)))
    assert (str(error), vars(error)) == ("Bo has 2 scars.", vars(too_many(2)))
