"""What the referee found in a dispute, in a form that is short to compare."""


def briefly(found):
    return [f"{each.call} {each.team}" for each in found.calls]
