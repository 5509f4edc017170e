"""The agent that asks a chat model, and asks once more if the answer cannot be played."""

from arena.agents.chat.answers import AnswerError, read_answer
from arena.agents.chat.model import ChatModel, Question
from arena.agents.chat.prompt import ANSWER_FORMAT, describe, legal_actions_line, response_format
from arena.agents.chat.request_log import Outcome
from arena.agents.remote.http import request_seed
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.agent import Agent

MAX_QUOTED = 600  # characters of a refused answer, in a note and in the second question


class ChatAgent(Agent):
    shared: ChatModel

    def __init__(self, prompt: str, model: ChatModel) -> None:
        self._prompt = prompt
        self.shared = model  # in a run, the opened instance's takes its place

    async def open(self) -> ChatModel:
        self.shared.prepare()
        return self.shared

    async def act(self, hand_id: int, state: GameState) -> Action:
        messages = [
            {"role": "system", "content": self._prompt},
            {"role": "user", "content": describe(state)},
        ]
        question = Question(
            self.name, hand_id, request_seed(self.rng), messages, response_format(state)
        )
        answer = await self.shared.ask(question)
        try:
            return self._action_in(answer, state)
        except AnswerError as error:
            complaint = f"That answer cannot be played: {error}."
        follow_up = [
            {"role": "assistant", "content": answer.text[-MAX_QUOTED:] or "(no answer)"},
            {"role": "user", "content": f"{complaint} {legal_actions_line(state)} {ANSWER_FORMAT}"},
        ]
        answer = await self.shared.ask(question._replace(messages=messages + follow_up))
        try:
            return self._action_in(answer, state)
        except AnswerError as error:
            raise AnswerError(f"the second answer could not be played either: {error}") from None

    def _action_in(self, answer: Outcome, state: GameState) -> Action:
        """Also notes the model's reasoning, or why its answer is refused."""
        try:
            if answer.is_cut_off:
                raise AnswerError("it was cut off, and must be shorter")
            reading = read_answer(answer.text, state)
        except AnswerError as error:
            quoted = " ".join(answer.text.split())[-MAX_QUOTED:]
            self.note(f"Refused, because {error}: {quoted}")
            raise
        self.note(reading.reasoning or answer.text.strip())
        if answer.thinking:
            self.note(f"Its thinking: {answer.thinking.strip()}")
        return reading.action
