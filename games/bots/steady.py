from games.engine.actions import Accept, Action, Decline, EndTrading, Flip, Harvest, Pass, Plant
from games.projections.hand import View


def choose(view: View) -> Action:
    order = (Plant, Flip, Accept, Decline, Pass, EndTrading, Harvest)
    return next(action for kind in order for action in view.you.legal_actions if isinstance(action, kind))
