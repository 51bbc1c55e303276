"""From drawn pictures to calls, for lawful play in which nobody presses anything."""

from tests.staging.studio import FOOTBALL_STUDIO, RUGBY_STUDIO, review

FPS = 25


def test_a_warm_up_shot_goes_in_and_is_no_goal():
    script = FOOTBALL_STUDIO.script(ball=(480, 20), h1=(430, 20), a1=(300, -200)).flick("h1", (520, 20))
    frames = list(FOOTBALL_STUDIO.film(script.until_ball_passes(628).stop("ball").rest(), fps=FPS))
    assert review(frames, FOOTBALL_STUDIO.table, "play:home").said == ["goal home"]
    assert review(frames, FOOTBALL_STUDIO.table, "kick_off:home").said == []


def test_an_offside_figure_is_flicked_back_and_its_side_plays_on():
    script = FOOTBALL_STUDIO.script(ball=(100, 0), h1=(50, 0), h2=(420, 200), a1=(250, -200))
    script.flick("h2", (230, 200)).rest().flick("h1", (100, 0)).rest()
    seen = review(FOOTBALL_STUDIO.film(script, fps=FPS), FOOTBALL_STUDIO.table)
    assert (seen.story(script), seen.said) == (
        ["struck h2", "settled", "struck h1", "h1>ball", "settled"],
        [],
    )


def gather(script, name):
    """The figure is flicked straight at the ball, only just hard enough to nudge it."""
    ball, figure = script.now["ball"].z, script.now[name].z
    to = ball - 16 * (ball - figure) / abs(ball - figure)
    return script.flick(name, (to.real, to.imag)).rest()


def test_the_runner_kicks_ahead_and_a_defender_gathers():
    script = RUGBY_STUDIO.script(ball=(-150, 40), h1=(-200, 40), a1=(300, 140)).flick("h1", (-60, 40)).rest()
    assert script.now["ball"].at.x > 150
    seen = review(RUGBY_STUDIO.film(gather(script, "a1"), fps=FPS), RUGBY_STUDIO.table)
    assert seen.said == ["loose_ball away", "possession away"]


def test_the_passer_is_flicked_back_and_the_receiver_runs():
    script = RUGBY_STUDIO.script(ball=(0, 0), h1=(-50, 0), h2=(-130, 130), a1=(300, -200))
    x, y = gather(script, "h1").now["ball"].at
    script.carry("h1", (x + 14, y - 32)).wait(0.6).flick("h1", (x - 1, y + 2)).rest()
    gather(script, "h2").flick("h1", (-220, script.now["h1"].at.y)).rest()
    seen = review(RUGBY_STUDIO.film(gather(script, "h2"), fps=FPS), RUGBY_STUDIO.table)
    assert (seen.story(script).count("h2>ball"), seen.said) == (2, ["loose_ball home", "possession home"])
