"""What is made of a match: `speech/`, `pictures/`, `media/`, `stats/`, `report/` and `exports/`.

`writer` writes a review's files as the match is judged, with `logs` for the text ones. The rest work from its
`History`. `wording` formats times and lengths; a call's own words come from `rules/wording.py`.
"""
