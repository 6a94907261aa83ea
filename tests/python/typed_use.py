"""mypy reads this against the installed wheel. It fails where an ignored error does not occur."""

import goku
from goku.pyg import Rewire

goku.rewire([[0], [1]], method="sdrf", steps=3, tau=0.5)
goku.rewire([[0], [1]], method="sdrf", stepz=3)  # type: ignore[call-overload]
goku.rewire([[0], [1]], guide="fidler")  # type: ignore[call-overload]
Rewire("laser", radius=4, random_ties=False)
Rewire("laser", radius="4")  # type: ignore[arg-type]
