def test_maskable_ppo_trains_through_eliminations_and_its_zip_is_an_agent(train):
    run = train("supersuit_sb3.py --steps 5500 --envs 1 --games 1")
    assert run.steps_after_an_elimination
    assert "of 1 games against random" in run.output
