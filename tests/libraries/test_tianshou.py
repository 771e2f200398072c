import pytest


@pytest.mark.parametrize(("opponent", "learners"), [("random", 1), ("learner", 2)])
def test_dqn_trains(train, opponent, learners):
    run = train(
        f"tianshou_dqn.py --steps {1000 * learners} --envs 1 --games 1 --opponent {opponent}"
    )
    assert run.names["outcomes"].shape == (1, learners)
    assert learners == 1 or run.names["outcomes"].sum() == 0
