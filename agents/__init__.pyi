from arena.agents.all_in import AllInAgent as AllInAgent
from arena.agents.blueprint import BlueprintAgent as BlueprintAgent
from arena.agents.calling import CallingAgent as CallingAgent
from arena.agents.folding import FoldingAgent as FoldingAgent
from arena.agents.pot_control import PotControlAgent as PotControlAgent
from arena.agents.push_fold import PushFoldAgent as PushFoldAgent
from arena.agents.random_play import RandomAgent as RandomAgent
from arena.agents.replay import ReplayAgent as ReplayAgent
