from arena.env.encoder import Encoder as Encoder
from arena.env.policy_agent import PolicyAgent as PolicyAgent
from arena.env.tables import Step as Step
from arena.env.tables import Tables as Tables
